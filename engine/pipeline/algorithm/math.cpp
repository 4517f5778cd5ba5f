#include "engine/pipeline/algorithm/math.h"

#include <algorithm>

namespace lw::math {
namespace {

Expr as_float(const Writer& w, Expr x) {
    return x->type.is_float() ? x : w.cast(Type::floating(32), x);
}

Expr integer_power(const Writer& w, Expr base, uint64_t exponent) {
    if (exponent <= 1) {
        return exponent == 0 ? w.number(base->type, 1) : base;
    }
    const Expr root = integer_power(w, base, exponent / 2);
    const Expr square = w.binary(Op::Mul, root, root);
    return exponent % 2 == 0 ? square : w.binary(Op::Mul, square, base);
}

/// A float's bits without the sign, and those of infinity. Arithmetic may assume that every float is finite, and
/// comparing bits does not.
std::pair<Expr, Expr> magnitude_and_infinity(const Writer& w, Expr x) {
    if (!x->type.is_float()) {
        throw Rejection(w.span(), "this function needs a float, but is given {}", to_string(x->type));
    }
    const Type bits = Type::signed_int(x->type.bits);
    const Expr pattern = reinterpret(w, bits, x);
    const Expr magnitude = w.binary(Op::BitAnd, pattern, w.constant(Scalar::highest(bits)));
    return {magnitude, w.number(bits, bits.bits == 32 ? 0x7F80'0000 : 0x7FF0'0000'0000'0000)};
}

/// An integer or float weight as a fraction of the highest value of `type`.
Expr rescaled_weight(const Writer& w, Expr weight, Type type) {
    const auto highest = static_cast<uint64_t>(Scalar::highest(type).payload);
    if (weight->type.is_float()) {
        const Type exact = type.bits == 32 ? Type::floating(64) : weight->type;
        const Expr wide = w.cast(exact, weight);
        return w.cast(type, w.binary(Op::Mul, wide, w.real(exact, static_cast<double>(highest))));
    }
    if (weight->type.bits > type.bits) {
        return w.cast(type, w.binary(Op::ShiftRight, weight, weight->type.bits - type.bits));
    }
    const uint64_t factor = highest / static_cast<uint64_t>(Scalar::highest(weight->type).payload);
    return w.binary(Op::Mul, w.cast(type, weight), static_cast<int64_t>(factor));
}

Expr integer_lerp(const Writer& w, Expr zero, Expr one, Expr weight) {
    const Type type = Type::unsigned_int(zero->type.bits);
    const Type wide = Type::unsigned_int(type.bits * 2);
    const int64_t highest = Scalar::highest(type).payload;
    const int64_t bias = zero->type.is_int() ? highest / 2 + 1 : 0;
    const auto weighted = [&](Expr end, Expr share) {
        const Expr biased = bias == 0 ? end : w.binary(Op::BitXor, w.cast(type, end), bias);
        const Expr widened = w.cast(wide, biased);
        return w.binary(Op::Mul, widened, w.cast(wide, share));
    };
    const Expr share = rescaled_weight(w, weight, type);
    const Expr first = weighted(zero, w.binary(Op::Sub, w.number(type, highest), share));
    const Expr total = w.binary(Op::Add, first, weighted(one, share));
    const Expr mixed = w.cast(type, w.binary(Op::Div, w.binary(Op::Add, total, highest / 2), highest));
    return bias == 0 ? mixed : w.cast(zero->type, w.binary(Op::BitXor, mixed, bias));
}

} // namespace

Expr of_float(const Writer& w, Op op, Expr x) {
    x = as_float(w, x);
    return w.node(op, x->type, {x});
}

Expr atan2(const Writer& w, Expr y, Expr x) {
    y = as_float(w, y);
    return w.node(Op::Atan2, y->type, {y, w.cast(y->type, x)});
}

Expr pow(const Writer& w, Expr base, Expr exponent) {
    if (is_int_constant(exponent)) {
        const auto bits = static_cast<uint64_t>(exponent->payload);
        const Expr power = integer_power(w, base, exponent->payload < 0 ? -bits : bits);
        return exponent->payload < 0 ? w.binary(Op::Div, w.number(base->type, 1), power) : power;
    }
    base = as_float(w, base);
    return w.node(Op::Pow, base->type, {base, w.cast(base->type, exponent)});
}

Expr hypot(const Writer& w, Expr x, Expr y) {
    const Expr square = w.binary(Op::Mul, x, x);
    return of_float(w, Op::Sqrt, w.binary(Op::Add, square, w.binary(Op::Mul, y, y)));
}

Expr fract(const Writer& w, Expr x) {
    return w.binary(Op::Sub, x, of_float(w, Op::Trunc, x));
}

/// Abramowitz and Stegun's formula 7.1.26, which is within 1.5e-7.
Expr erf(const Writer& w, Expr x) {
    const Type type = Type::floating(32);
    if (x->type != type) {
        throw Rejection(w.span(), "'erf' needs a float32, but is given {}", to_string(x->type));
    }
    const Expr one = w.number(type, 1);
    const Expr scale = w.real(type, 0.3275911);
    const Expr t = w.binary(Op::Div, one, w.binary(Op::Add, w.binary(Op::Mul, abs(w, x), scale), one));
    Expr series = w.number(type, 0);
    for (const double coefficient : {1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592}) {
        series = w.binary(Op::Mul, w.binary(Op::Add, series, w.real(type, coefficient)), t);
    }
    const Expr bell = of_float(w, Op::Exp, w.negate(w.binary(Op::Mul, x, x)));
    const Expr result = w.binary(Op::Sub, one, w.binary(Op::Mul, series, bell));
    const Expr negative = w.binary(Op::Less, x, 0);
    return w.select(negative, w.negate(result), result);
}

Expr is_nan(const Writer& w, Expr x) {
    const auto [magnitude, infinity] = magnitude_and_infinity(w, x);
    return w.binary(Op::Less, infinity, magnitude);
}

Expr is_inf(const Writer& w, Expr x) {
    const auto [magnitude, infinity] = magnitude_and_infinity(w, x);
    return w.binary(Op::Equal, magnitude, infinity);
}

Expr is_finite(const Writer& w, Expr x) {
    const auto [magnitude, infinity] = magnitude_and_infinity(w, x);
    return w.binary(Op::Less, magnitude, infinity);
}

Expr abs(const Writer& w, Expr x) {
    if (x->type.is_uint() || x->type.is_bool()) {
        return x;
    }
    return w.node(Op::Abs, x->type.is_float() ? x->type : Type::unsigned_int(x->type.bits), {x});
}

Expr absd(const Writer& w, Expr a, Expr b) {
    w.promote(a, b);
    if (!a->type.is_integer()) {
        return abs(w, w.binary(Op::Sub, a, b));
    }
    return w.node(Op::AbsDiff, Type::unsigned_int(a->type.bits), {a, b});
}

Expr lerp(const Writer& w, Expr zero, Expr one, Expr weight) {
    zero = is_int_constant(zero) ? w.cast(one->type, zero) : zero;
    one = is_int_constant(one) ? w.cast(zero->type, one) : one;
    const Type type = zero->type;
    if (type != one->type) {
        throw Rejection(w.span(), "the ends of 'lerp' must have one type, but are {} and {}", to_string(type),
                        to_string(one->type));
    }
    if (weight->type.is_int()) {
        throw Rejection(w.span(), "the weight of 'lerp' must be unsigned or a float, but is {}",
                        to_string(weight->type));
    }
    if (type.is_bool()) {
        const auto most = static_cast<uint64_t>(Scalar::highest(weight->type).payload);
        const Expr half = weight->type.is_float() ? w.real(weight->type, 0.5)
                                                  : w.number(weight->type, static_cast<int64_t>(most / 2));
        return w.select(w.binary(Op::Less, half, weight), one, zero);
    }
    if (type.is_integer() && type.bits == 64) {
        throw Rejection(w.span(), "'lerp' takes no 64-bit integers, but is given {}", to_string(type));
    }
    if (!type.is_float()) {
        return integer_lerp(w, zero, one, weight);
    }
    Expr share = w.cast(type, weight);
    if (!weight->type.is_float()) {
        share = w.binary(Op::Div, share, w.real(type, Scalar::highest(weight->type).to_double()));
    }
    const Expr first = w.binary(Op::Mul, zero, w.binary(Op::Sub, w.number(type, 1), share));
    return w.binary(Op::Add, first, w.binary(Op::Mul, one, share));
}

Expr mux(const Writer& w, Expr index, std::span<const Expr> values) {
    if (values.empty()) {
        throw Rejection(w.span(), "'mux' needs at least one value");
    }
    Expr result = values.back();
    for (auto i = static_cast<int64_t>(values.size()) - 2; i >= 0; i--) {
        if (values[i]->type != result->type) {
            throw Rejection(w.span(), "the values of 'mux' must have one type, but are {} and {}",
                            to_string(values[i]->type), to_string(result->type));
        }
        result = w.select(w.binary(Op::Equal, index, i), values[i], result);
    }
    return result;
}

Expr reinterpret(const Writer& w, Type type, Expr x) {
    if (type.bits != x->type.bits) {
        throw Rejection(w.span(), "'reinterpret' keeps the bits, so it cannot turn {} into {}", to_string(x->type),
                        to_string(type));
    }
    return type == x->type ? x : w.node(Op::Reinterpret, type, {x});
}

Expr saturating_cast(const Writer& w, Type type, Expr x) {
    const Type from = x->type;
    // A cast from a float to an integer saturates already, but the limits also tell the back end that less will do.
    const bool limits_are_exact = !from.is_float() || represents(from, type);
    if (type.is_float() || !limits_are_exact) {
        return w.cast(type, x);
    }
    if (Scalar::highest(type).to_double() < Scalar::highest(from).to_double()) {
        x = w.binary(Op::Min, x, w.constant(Scalar::highest(type).cast_to(from)));
    }
    if (Scalar::lowest(type).to_double() > Scalar::lowest(from).to_double()) {
        x = w.binary(Op::Max, x, w.constant(Scalar::lowest(type).cast_to(from)));
    }
    return w.cast(type, x);
}

} // namespace lw::math
