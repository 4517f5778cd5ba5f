#pragma once

// Short ways to call Ir::make. Types must already agree, but a scalar beside a vector is broadcast,
// and a host integer takes the other operand's type.

#include "engine/ir/ir.h"

namespace lw {

/// Any operator of two operands, comparisons included.
Expr binary(Op op, Expr a, Expr b);
Expr binary(Op op, Expr a, int64_t b);

Expr operator+(Expr a, Expr b);
Expr operator-(Expr a, Expr b);
Expr operator*(Expr a, Expr b);
Expr operator/(Expr a, Expr b);
Expr operator%(Expr a, Expr b);
Expr operator+(Expr a, int64_t b);
Expr operator-(Expr a, int64_t b);
Expr operator*(Expr a, int64_t b);
Expr operator/(Expr a, int64_t b);
Expr operator%(Expr a, int64_t b);
Expr min(Expr a, Expr b);
Expr max(Expr a, Expr b);
Expr clamp(Expr value, Expr low, Expr high);
Expr equal(Expr a, Expr b);
Expr less(Expr a, Expr b);
Expr less_equal(Expr a, Expr b);
Expr both(Expr a, Expr b);
Expr negation(Expr a);
Expr select(Expr condition, Expr then, Expr otherwise);
/// Keeps the operand's lanes.
Expr cast(Type element, Expr value);
Expr ramp(Expr base, Expr stride, int lanes);
/// Leaves what has these lanes already alone.
Expr broadcast(Expr value, int lanes);
Expr load(Ir& ir, BufferId buffer, std::span<const Expr> coordinates);

inline Interval to_interval(const Range& range) {
    return {range.min, range.min + range.extent - 1};
}

} // namespace lw
