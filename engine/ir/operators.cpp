#include "engine/ir/operators.h"

#include <algorithm>
#include <array>

namespace lw {

Expr binary(Op op, Expr a, Expr b) {
    const int lanes = std::max(a->type.lanes, b->type.lanes);
    const bool compares = op >= Op::Equal && op <= Op::LessEqual;
    const Type type = (compares ? Type::boolean() : a->type).with_lanes(lanes);
    return a->ir->make(op, type, std::array{broadcast(a, lanes), broadcast(b, lanes)});
}

Expr binary(Op op, Expr a, int64_t b) {
    return binary(op, a, a->ir->constant(a->type, b));
}

Expr operator+(Expr a, Expr b) {
    return binary(Op::Add, a, b);
}

Expr operator+(Expr a, int64_t b) {
    return binary(Op::Add, a, b);
}

Expr operator-(Expr a, Expr b) {
    return binary(Op::Sub, a, b);
}

Expr operator-(Expr a, int64_t b) {
    return binary(Op::Sub, a, b);
}

Expr operator*(Expr a, Expr b) {
    return binary(Op::Mul, a, b);
}

Expr operator*(Expr a, int64_t b) {
    return binary(Op::Mul, a, b);
}

Expr operator/(Expr a, Expr b) {
    return binary(Op::Div, a, b);
}

Expr operator/(Expr a, int64_t b) {
    return binary(Op::Div, a, b);
}

Expr operator%(Expr a, Expr b) {
    return binary(Op::Mod, a, b);
}

Expr operator%(Expr a, int64_t b) {
    return binary(Op::Mod, a, b);
}

Expr min(Expr a, Expr b) {
    return binary(Op::Min, a, b);
}

Expr max(Expr a, Expr b) {
    return binary(Op::Max, a, b);
}

Expr equal(Expr a, Expr b) {
    return binary(Op::Equal, a, b);
}

Expr less(Expr a, Expr b) {
    return binary(Op::Less, a, b);
}

Expr less_equal(Expr a, Expr b) {
    return binary(Op::LessEqual, a, b);
}

Expr both(Expr a, Expr b) {
    return binary(Op::And, a, b);
}

Expr clamp(Expr value, Expr low, Expr high) {
    return max(min(value, high), low);
}

Expr negation(Expr a) {
    return a->ir->make(Op::Not, a->type, std::array{a});
}

Expr select(Expr condition, Expr then, Expr otherwise) {
    const int lanes = std::max({condition->type.lanes, then->type.lanes, otherwise->type.lanes});
    return then->ir->make(Op::Select, then->type.with_lanes(lanes),
                          std::array{broadcast(condition, lanes), broadcast(then, lanes), broadcast(otherwise, lanes)});
}

Expr cast(Type element, Expr value) {
    return value->ir->make(Op::Cast, element.with_lanes(value->type.lanes), std::array{value});
}

Expr ramp(Expr base, Expr stride, int lanes) {
    return lanes == 1 ? base : base->ir->make(Op::Ramp, base->type.with_lanes(lanes), std::array{base, stride});
}

Expr broadcast(Expr value, int lanes) {
    if (value->type.lanes == lanes) {
        return value;
    }
    return value->ir->intern(Op::Broadcast, value->type.with_lanes(lanes), std::array{value});
}

Expr load(Ir& ir, BufferId buffer, std::span<const Expr> coordinates) {
    int lanes = 1;
    for (const Expr coordinate : coordinates) {
        lanes = std::max<int>(lanes, coordinate->type.lanes);
    }
    return ir.make(Op::Load, ir.buffers[buffer].type.with_lanes(lanes), coordinates, buffer.index);
}

} // namespace lw
