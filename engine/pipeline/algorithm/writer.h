#pragma once

#include "engine/pipeline/algorithm/algorithm.h"

namespace lw {

/// Halide's operators, with its rules of promotion. All nodes that one Writer makes have one origin.
/// Operands that Halide would refuse throw a Rejection.
class Writer {
public:
    Writer(Algorithm& algorithm, OriginId origin) : algorithm_(algorithm), origin_(origin) {}

    Algorithm& algorithm() const { return algorithm_; }
    OriginId origin() const { return origin_; }
    Span span() const { return algorithm_.ir().span(origin_); }

    /// With no promotion and no check.
    Expr node(Op op, Type type, std::initializer_list<Expr> args) const;
    Expr constant(Scalar value) const;
    Expr number(Type type, int64_t value) const { return constant(Scalar::from_int(type, value)); }
    Expr real(Type type, double value) const { return constant(Scalar::from_double(type, value)); }
    /// A host `int` beside `other`, whose type it takes and must fit.
    Expr literal_beside(Op op, Expr other, int64_t value) const;

    Expr cast(Type type, Expr e) const;
    /// Casts both to the type that Halide's arithmetic gives them.
    void promote(Expr& a, Expr& b) const;
    /// Arithmetic, min and max, comparisons, logic, bitwise operators and shifts.
    Expr binary(Op op, Expr a, Expr b) const;
    Expr binary(Op op, Expr a, int64_t b) const { return binary(op, a, literal_beside(op, a, b)); }
    Expr negate(Expr e) const;
    Expr logical_not(Expr e) const;
    Expr bitwise_not(Expr e) const;
    Expr select(Expr condition, Expr then, Expr otherwise) const;
    Tuple select(Expr condition, const Tuple& then, const Tuple& otherwise) const;
    /// Element by element.
    Tuple select(const Tuple& conditions, const Tuple& then, const Tuple& otherwise) const;
    Expr likely(Expr e) const { return node(Op::Likely, e->type, {e}); }
    Expr undef(Type type) const { return node(Op::Undef, type, {}); }
    Expr clamp(Expr value, Expr low, Expr high) const;
    /// The condition of this function: a bool, or a C++ `bool` that has become an int32 on its way.
    Expr condition(Expr e, std::string_view function) const;

private:
    Expr on_bools(Op op, Expr a, Expr b) const;
    Expr on_bits(Op op, Expr a, Expr b) const;
    void require_bool(Expr e, std::string_view role) const;

    Algorithm& algorithm_;
    OriginId origin_;
};

/// Whether every value of `narrow` is also one of `wide`.
bool represents(Type wide, Type narrow);
bool represents(Type type, Scalar value);
/// Whether casting to `type` provably changes no value, by the little that Halide itself tries.
bool casts_losslessly(Type type, Expr e);
/// A constant of a signed type, which `select`, `lerp` and `pow` treat as a literal.
inline bool is_int_constant(Expr e) {
    return e->op == Op::Constant && e->type.is_int();
}
/// As written between the brackets of `cast<...>`.
std::string cpp_name(Type type);

} // namespace lw
