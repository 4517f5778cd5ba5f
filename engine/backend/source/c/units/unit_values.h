#pragma once

#include "engine/backend/source/draft.h"
#include "engine/lower/machine/program.h"

namespace lw::source::c {

/// What a value of the machine form has become. A pointer is kept as a buffer and an index, so that no address is
/// formed outside the buffer.
struct Held {
    Value value;
    /// Of a pointer. If it is absent, it is zero.
    Value index;
    /// Of a pointer: what it points to.
    Type element;
    bool is_read_only = false;
    /// Of a pointer: its value is no array but a variable.
    bool is_variable = false;
    /// Of a value in a frame, as `Arithmetic::is_index`.
    bool is_index = false;
    /// Of an int32 that was narrowed from an index.
    Value wide;
};

/// One use of a unit, as far as it has been written.
class UnitValues {
public:
    UnitValues(const machine::Program& program, int instance);

    const machine::Instance& instance() const { return instance_; }
    const machine::Unit& unit() const { return unit_; }
    const std::vector<machine::Instruction>& instructions() const { return instructions_; }
    const machine::Instruction& operator[](machine::Value at) const { return instructions_[at]; }
    const machine::Source& source(machine::Value at) const { return instance_.sources[at]; }
    int uses(machine::Value at) const { return uses_[at]; }
    /// Itself if it has none. That of a Loop is its EndLoop.
    machine::Value last_user(machine::Value at) const { return last_users_[at]; }
    /// Of a Constant, or of a Broadcast of one.
    std::optional<Scalar> constant(machine::Value at) const;
    bool is(machine::Value at, Op op) const;
    /// The innermost Loop around it, or -1.
    machine::Value loop_around(machine::Value at) const { return loops_[at]; }
    machine::Value end_of_loop(machine::Value loop) const { return last_users_[loop]; }

    Held& held(machine::Value at) { return held_[at]; }
    const Held& held(machine::Value at) const { return held_[at]; }

private:
    const machine::Instance& instance_;
    const machine::Unit& unit_;
    const std::vector<machine::Instruction>& instructions_;
    std::vector<int> uses_;
    std::vector<machine::Value> last_users_;
    std::vector<machine::Value> loops_;
    std::vector<Held> held_;
};

/// `const float *`.
std::string pointer_type(const Held& pointer);

} // namespace lw::source::c
