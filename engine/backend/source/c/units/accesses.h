#pragma once

#include "engine/backend/source/c/units/terms.h"
#include "engine/backend/source/c/units/unit_values.h"
#include "engine/lower/machine/idioms/strided_loads.h"

namespace lw::source::c {

/// Writes the instructions of a unit that touch memory.
class Accesses {
public:
    Accesses(Terms& terms, const UnitValues& unit)
        : terms_(terms), draft_(terms.draft()), unit_(unit), windows_(machine::shared_windows(unit.unit())) {}

    Held offset(const machine::Instruction& instruction);
    /// A Load or a Gather.
    Value load(machine::Value at);
    /// A Store or a Scatter.
    void store(machine::Value at);
    void prefetch(const machine::Instruction& instruction);
    void update(const machine::Instruction& instruction);
    /// `label` is one that the function does not have yet.
    Value attempt(const machine::Instruction& instruction, std::string label);
    void commit(const machine::Instruction& instruction);
    void lock(const machine::Instruction& instruction);
    void unlock();

    /// The `lw_run *`.
    Value run;

private:
    /// How a vector goes to or from memory. The stored value stands between `before` and `after`.
    struct Method {
        std::string_view load;
        std::string_view store;
        std::vector<Value> before;
        std::vector<Value> after;
        int stride = 0;
    };

    bool assigns_itself(machine::Value store) const;
    /// The buffer and the index.
    std::vector<Value> place_of(const machine::Instruction& instruction);
    Method method_for(const machine::Instruction& instruction);
    Value mask_of_lanes(const machine::Instruction& instruction, std::optional<machine::Value> given);
    /// As it is in memory.
    Value stored_value(const machine::Instruction& instruction, size_t position);
    Value read(Type type, std::string pattern, std::vector<Value> operands);

    Terms& terms_;
    Draft& draft_;
    const UnitValues& unit_;
    std::unordered_map<machine::Value, machine::Window> windows_;
    /// Of the latest Attempt.
    Value seen_;
    std::string retry_label_;
    /// Of the latest Lock.
    std::string locked_pattern_;
    std::vector<Value> locked_;
};

} // namespace lw::source::c
