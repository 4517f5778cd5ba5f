#include "engine/pipeline/algorithm/math.h"

#include <algorithm>

namespace lw::math {
namespace {

Expr as_float(const Writer& w, Expr x) {
    return x->type.is_float() ? x : w.cast(Type::floating(32), x);
}

void require_integer(const Writer& w, Expr x) {
    if (!x->type.is_integer()) {
        throw Rejection(w.span(), "this function needs an integer, but is given {}", to_string(x->type));
    }
}

Expr as_unsigned(const Writer& w, Expr x) {
    require_integer(w, x);
    return w.cast(Type::unsigned_int(x->type.bits), x);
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

Type doubled(const Writer& w, Type type) {
    if (type.bits == 64 || type.is_bool()) {
        throw Rejection(w.span(), "this function is not supported for {}, which has no type of twice its width",
                        to_string(type));
    }
    return {type.code, static_cast<uint8_t>(type.bits * 2)};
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
    const Type wide = doubled(w, type);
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

Scalar type_min(Type type) {
    return type.is_float() ? Scalar::from_double(type, -std::numeric_limits<double>::infinity()) : Scalar::lowest(type);
}

Scalar type_max(Type type) {
    return type.is_float() ? Scalar::from_double(type, std::numeric_limits<double>::infinity()) : Scalar::highest(type);
}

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

// The inverse hyperbolic functions lose digits near zero, so they are worked out in float64.

Expr asinh(const Writer& w, Expr x) {
    x = as_float(w, x);
    const Expr size = abs(w, w.cast(Type::floating(64), x));
    const Expr root = of_float(w, Op::Sqrt, w.binary(Op::Add, w.binary(Op::Mul, size, size), 1));
    const Expr result = w.cast(x->type, of_float(w, Op::Log, w.binary(Op::Add, size, root)));
    const Expr negative = w.binary(Op::Less, x, 0);
    return w.select(negative, w.negate(result), result);
}

Expr acosh(const Writer& w, Expr x) {
    const Expr wide = w.cast(Type::floating(64), x);
    const Expr root = of_float(w, Op::Sqrt, w.binary(Op::Sub, w.binary(Op::Mul, wide, wide), 1));
    const Type type = as_float(w, x)->type;
    return w.cast(type, of_float(w, Op::Log, w.binary(Op::Add, wide, root)));
}

Expr atanh(const Writer& w, Expr x) {
    const Expr wide = w.cast(Type::floating(64), x);
    const Expr below = w.binary(Op::Sub, w.number(wide->type, 1), wide);
    const Expr ratio = w.binary(Op::Div, w.binary(Op::Add, wide, 1), below);
    const Type type = as_float(w, x)->type;
    return w.cast(type, w.binary(Op::Div, of_float(w, Op::Log, ratio), 2));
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

/// Adds neighbouring bits, then pairs, then nibbles, and so on.
Expr popcount(const Writer& w, Expr x) {
    Expr counts = as_unsigned(w, x);
    const Type type = counts->type;
    for (int width = 1; width < type.bits; width *= 2) {
        const Expr mask = w.number(type, static_cast<int64_t>(~uint64_t{0} / ((uint64_t{1} << width) + 1)));
        const Expr high = w.binary(Op::BitAnd, w.binary(Op::ShiftRight, counts, width), mask);
        counts = w.binary(Op::Add, w.binary(Op::BitAnd, counts, mask), high);
    }
    return w.cast(x->type, w.binary(Op::Min, counts, type.bits));
}

Expr count_leading_zeros(const Writer& w, Expr x) {
    Expr smeared = as_unsigned(w, x);
    for (int width = 1; width < x->type.bits; width *= 2) {
        smeared = w.binary(Op::BitOr, smeared, w.binary(Op::ShiftRight, smeared, width));
    }
    return w.cast(x->type, popcount(w, w.bitwise_not(smeared)));
}

Expr count_trailing_zeros(const Writer& w, Expr x) {
    const Expr bits = as_unsigned(w, x);
    const Expr flipped = w.bitwise_not(bits);
    return w.cast(x->type, popcount(w, w.binary(Op::BitAnd, flipped, w.binary(Op::Sub, bits, 1))));
}

Expr div_round_to_zero(const Writer& w, Expr a, Expr b) {
    w.promote(a, b);
    return w.binary(Op::Div, w.binary(Op::Sub, a, mod_round_to_zero(w, a, b)), b);
}

Expr mod_round_to_zero(const Writer& w, Expr a, Expr b) {
    w.promote(a, b);
    require_integer(w, a);
    const Expr size = abs(w, a);
    const Expr remainder = w.cast(a->type, w.binary(Op::Mod, size, abs(w, b)));
    const Expr negative = w.binary(Op::Less, a, 0);
    return w.select(negative, w.negate(remainder), remainder);
}

Expr widening(const Writer& w, Op op, Expr a, Expr b) {
    // A product widens each side by its own signedness.
    Expr promoted_a = a;
    Expr promoted_b = b;
    w.promote(promoted_a, promoted_b);
    if (op != Op::Mul || a->type.bits != b->type.bits) {
        a = promoted_a;
        b = promoted_b;
    }
    Type wide = doubled(w, promoted_a->type);
    if (op == Op::Sub && wide.is_uint()) {
        wide.code = Type::Code::Int;
    }
    a = w.cast(wide, a);
    return w.binary(op, a, w.cast(wide, b));
}

Expr saturating(const Writer& w, Op op, Expr a, Expr b) {
    w.promote(a, b);
    return saturating_cast(w, a->type, widening(w, op, a, b));
}

Expr halving(const Writer& w, Op op, Expr a, Expr b, int rounding) {
    w.promote(a, b);
    const Expr exact = widening(w, op, a, b);
    return w.cast(a->type, w.binary(Op::Div, rounding == 0 ? exact : w.binary(Op::Add, exact, rounding), 2));
}

} // namespace lw::math
