#pragma once

#include "engine/backend/source/c/c_function.h"

namespace lw::source::c {

/// Writes the instructions of a unit that call the runtime.
class Services {
public:
    Services(CFunction& function, const UnitValues& unit)
        : function_(function), draft_(function.draft), ir_(function.module.ir), unit_(unit) {}

    /// Whether a run may fail at such an instruction itself.
    static bool may_fail(machine::Code code);

    /// Gives the result, if it has one.
    Held write(machine::Value at);

private:
    Held allocate(const machine::Instruction& instruction, const machine::Source& source);
    void free(const machine::Instruction& instruction);
    void check(const machine::Instruction& instruction, const Check& check);
    Value negation(machine::Value condition);
    void print(const machine::Instruction& instruction, const Print& print);
    Value use_cache(const machine::Instruction& instruction, StmtId stmt);
    void use_device(const machine::Instruction& instruction, StmtId stmt);
    /// Declares an array of the operands from `first` on, as the runtime takes them.
    Value words_of(const machine::Instruction& instruction, size_t first);
    Value operand(const machine::Instruction& instruction, size_t position) const;

    CFunction& function_;
    Draft& draft_;
    const Ir& ir_;
    const UnitValues& unit_;
};

} // namespace lw::source::c
