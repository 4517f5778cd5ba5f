#pragma once

#include "engine/backend/source/c/units/terms.h"
#include "engine/backend/source/c/units/unit_values.h"

namespace lw::source::c {

struct FloatFreedom {
    /// A product may be added without being rounded.
    bool fuses = true;
    /// The lanes of a reduction may be combined in any order.
    bool reorders = true;
};

/// Writes the instructions of a unit that only compute: with C's operators where they have our meaning, and else as
/// calls.
class Arithmetic {
public:
    Arithmetic(const Ir& ir, Terms& terms, const UnitValues& unit, FloatFreedom freedom)
        : ir_(ir), terms_(terms), unit_(unit), freedom_(freedom) {}

    /// From Code::Count to Code::Interleave.
    Held write(machine::Value at);
    /// Whether it is 64 bits wide only because addresses are, and so cannot overflow.
    bool is_index(machine::Value at) const;

private:
    Value operand(const machine::Instruction& instruction, size_t position) const;
    std::vector<Value> operands(const machine::Instruction& instruction) const;
    Type operand_type(const machine::Instruction& instruction, size_t position) const;
    /// Whether it is an index, or says something of indices alone.
    bool is_about_indices(machine::Value at) const;
    bool stays_in_range(machine::Value at) const;

    Value compute(machine::Value at);
    Value cast(const machine::Instruction& instruction);
    Value broadcast(const machine::Instruction& instruction);
    Value select(const machine::Instruction& instruction);
    Value on_truths(const machine::Instruction& instruction);
    Value on_numbers(Op op, std::vector<Value> values);
    std::optional<Value> by_constant(const machine::Instruction& instruction);
    std::optional<Value> with_operator(machine::Value at);
    std::optional<Value> fused(const machine::Instruction& instruction);
    std::optional<Value> as_ramp(const machine::Instruction& instruction);
    Value fixed_point(const machine::Instruction& instruction);
    Value dot(const machine::Instruction& instruction);
    Value reduce(const machine::Instruction& instruction);
    Value interleave(const machine::Instruction& instruction);

    const Ir& ir_;
    Terms& terms_;
    const UnitValues& unit_;
    FloatFreedom freedom_;
};

/// That of the Library's function for an operator.
std::string word_for(Op op);

} // namespace lw::source::c
