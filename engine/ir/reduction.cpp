#include "engine/ir/reduction.h"

#include <algorithm>

namespace lw {

bool can_reduce(Op op) {
    constexpr Op ops[] = {Op::Add, Op::Mul, Op::Min, Op::Max, Op::And, Op::Or, Op::BitAnd, Op::BitOr, Op::BitXor};
    return std::ranges::count(ops, op) > 0;
}

Scalar identity_of(Op op, Type type) {
    switch (op) {
    case Op::Min:
        return Scalar::highest(type);
    case Op::Max:
        return Scalar::lowest(type);
    case Op::And:
    case Op::BitAnd:
        return Scalar::from_int(type, -1);
    default:
        return Scalar::from_int(type, op == Op::Mul ? 1 : 0);
    }
}

} // namespace lw
