#include "engine/backend/source/c/units/unit_values.h"

#include "engine/backend/source/c/library/function.h"

namespace lw::source::c {

UnitValues::UnitValues(const machine::Program& program, int instance)
    : instance_(program.instances[instance]), unit_(program.units[instance_.unit]), instructions_(unit_.instructions),
      uses_(instructions_.size()), held_(instructions_.size()) {
    machine::Value loop = -1;
    for (const machine::Instruction& instruction : instructions_) {
        const auto at = static_cast<machine::Value>(loops_.size());
        last_users_.push_back(at);
        for (const machine::Value operand : instruction.operands) {
            ++uses_[operand];
            last_users_[operand] = at;
        }
        loops_.push_back(loop);
        if (instruction.code == machine::Code::Loop) {
            loop = at;
        } else if (instruction.code == machine::Code::EndLoop) {
            last_users_[loop] = at;
            loop = loops_[loop];
        }
    }
}

std::optional<Scalar> UnitValues::constant(machine::Value at) const {
    const machine::Instruction& instruction = instructions_[is(at, Op::Broadcast) ? instructions_[at].operands[0] : at];
    return instruction.code == machine::Code::Constant ? std::optional(Scalar{instruction.type, instruction.payload})
                                                       : std::nullopt;
}

bool UnitValues::is(machine::Value at, Op op) const {
    return instructions_[at].code == machine::Code::Compute && instructions_[at].op == op;
}

std::string pointer_type(const Held& pointer) {
    return (pointer.is_read_only ? "const " : "") + type_name(pointer.element) + " *";
}

} // namespace lw::source::c
