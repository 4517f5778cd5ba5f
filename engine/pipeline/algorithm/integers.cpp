#include "engine/pipeline/algorithm/integers.h"

#include "engine/pipeline/algorithm/math.h"

#include <algorithm>
#include <bit>

namespace lw::math {
namespace {

void require_integer(const Writer& w, Expr x) {
    if (!x->type.is_integer()) {
        throw Rejection(w.span(), "this function needs an integer, but is given {}", to_string(x->type));
    }
}

/// Of the same signedness.
Type with_bits(Type type, int bits) {
    return {type.is_bool() ? Type::Code::UInt : type.code, static_cast<uint8_t>(bits)};
}

Type doubled(const Writer& w, Type type) {
    if (type.bits == 64) {
        throw unsupported(w.span(), fmt::format("widening {} to 128 bits", to_string(type)));
    }
    return with_bits(type, std::max(type.bits * 2, 8));
}

/// Gives both the greater width. Each keeps its signedness.
void match_bits(const Writer& w, Expr& a, Expr& b) {
    if (const int bits = std::max(a->type.bits, b->type.bits); bits > 1) {
        a = w.cast(with_bits(a->type, bits), a);
        b = w.cast(with_bits(b->type, bits), b);
    }
}

Expr bits_of(const Writer& w, Expr x) {
    return x->type.is_bool() ? w.cast(Type::unsigned_int(8), x) : reinterpret(w, Type::unsigned_int(x->type.bits), x);
}

/// For 64 bits, which have no wider type: `a` is first held back by as much as the result would overshoot.
Expr saturating_in_place(const Writer& w, Op op, Expr a, Expr b) {
    const Expr lowest = w.constant(Scalar::lowest(a->type));
    const Expr highest = w.constant(Scalar::highest(a->type));
    const Expr positive = w.binary(Op::Max, b, 0);
    const Expr negative = w.binary(Op::Min, b, 0);
    const Op inverse = op == Op::Add ? Op::Sub : Op::Add;
    const Expr low = w.binary(inverse, lowest, op == Op::Add ? negative : positive);
    const Expr high = w.binary(inverse, highest, op == Op::Add ? positive : negative);
    return w.binary(op, w.clamp(a, low, high), b);
}

/// For 64 bits: the halves, and then what their lowest bits add up to.
Expr halving_in_place(const Writer& w, Op op, Expr a, Expr b, int rounding) {
    const Type small = Type::signed_int(8);
    const Expr half_of_a = w.binary(Op::ShiftRight, a, 1);
    const Expr halves = w.binary(op, half_of_a, w.binary(Op::ShiftRight, b, 1));
    const Expr odd_a = w.cast(small, w.binary(Op::BitAnd, a, 1));
    const Expr odd = w.binary(op, odd_a, w.cast(small, w.binary(Op::BitAnd, b, 1)));
    return w.binary(Op::Add, halves, w.cast(a->type, w.binary(Op::Div, w.binary(Op::Add, odd, rounding), 2)));
}

} // namespace

Expr count_bits(const Writer& w, Op op, Expr x) {
    if (x->type.is_bool()) {
        return op == Op::Popcount ? x : w.logical_not(x);
    }
    require_integer(w, x);
    return w.node(op, x->type, {x});
}

Expr extract_bits(const Writer& w, Type type, Expr x, Expr lowest) {
    require_integer(w, lowest);
    const Expr bits = bits_of(w, x);
    const Expr wide = w.cast(Type::unsigned_int(std::max(type.bits, bits->type.bits)), bits);
    const Expr shifted = w.binary(Op::ShiftRight, wide, lowest);
    if (type.is_bool()) {
        return w.cast(type, w.binary(Op::BitAnd, shifted, 1));
    }
    return reinterpret(w, type, w.cast(Type::unsigned_int(type.bits), shifted));
}

Expr concat_bits(const Writer& w, std::span<const Expr> pieces) {
    if (!std::has_single_bit(pieces.size())) {
        throw Rejection(w.span(), "'concat_bits' takes 1, 2, 4 or 8 values, but is given {}", pieces.size());
    }
    const Type piece = pieces[0]->type;
    const size_t bits = piece.bits * pieces.size();
    if (bits > 64 || bits < 8) {
        throw unsupported(w.span(), fmt::format("a value of {} bits", bits));
    }
    const Type type = with_bits(piece, static_cast<int>(bits));
    Expr whole;
    for (int64_t i = 0; i < std::ssize(pieces); i++) {
        if (pieces[i]->type != piece) {
            throw Rejection(w.span(), "the values of 'concat_bits' must have one type, but are {} and {}",
                            to_string(piece), to_string(pieces[i]->type));
        }
        const Expr wide = w.cast(Type::unsigned_int(type.bits), bits_of(w, pieces[i]));
        whole = i == 0 ? wide : w.binary(Op::BitOr, whole, w.binary(Op::ShiftLeft, wide, i * piece.bits));
    }
    return reinterpret(w, type, whole);
}

Expr div_round_to_zero(const Writer& w, Expr a, Expr b) {
    w.promote(a, b);
    require_integer(w, a);
    return w.binary(Op::Div, a->type.is_uint() ? a : w.binary(Op::Sub, a, mod_round_to_zero(w, a, b)), b);
}

Expr mod_round_to_zero(const Writer& w, Expr a, Expr b) {
    w.promote(a, b);
    require_integer(w, a);
    if (a->type.is_uint()) {
        return w.binary(Op::Mod, a, b);
    }
    const Expr size = abs(w, a);
    const Expr remainder = w.cast(a->type, w.binary(Op::Mod, size, abs(w, b)));
    const Expr negative = w.binary(Op::Less, a, 0);
    return w.select(negative, w.negate(remainder), remainder);
}

Expr by_small_divisor(const Writer& w, Op op, Expr numerator, Expr divisor, bool rounds_to_zero) {
    require_integer(w, numerator);
    if (divisor->op != Op::Constant && divisor->type != Type::unsigned_int(8)) {
        throw Rejection(w.span(), "this function divides by a uint8, but is given {}", to_string(divisor->type))
            .note({}, "convert the divisor with cast<uint8_t>(...)");
    }
    const Type type = numerator->type;
    const Expr wide = w.cast(with_bits(type, std::max<int>(type.bits, 16)), numerator);
    const Expr byte = w.cast(Type::unsigned_int(8), divisor);
    const Expr by = w.binary(Op::Add, w.cast(wide->type, w.binary(Op::Sub, byte, 1)), 1);
    const Expr quotient = rounds_to_zero ? div_round_to_zero(w, wide, by) : w.binary(Op::Div, wide, by);
    return w.cast(type, op == Op::Div ? quotient : w.binary(Op::Sub, wide, w.binary(Op::Mul, quotient, byte)));
}

Expr widening(const Writer& w, Op op, Expr a, Expr b) {
    if (op == Op::Add || op == Op::Sub || a->type.is_float() || b->type.is_float()) {
        w.promote(a, b);
    }
    match_bits(w, a, b);
    Type wide = doubled(w, a->type);
    if (wide.is_uint() && (op == Op::Sub || (op == Op::Mul && b->type.is_int()))) {
        wide.code = Type::Code::Int;
    }
    a = w.cast(wide, a);
    return w.binary(op, a, op == Op::ShiftLeft || op == Op::ShiftRight ? b : w.cast(wide, b));
}

Expr widen_right(const Writer& w, Op op, Expr a, Expr b) {
    require_integer(w, a);
    if (b->type.bits == 64 || a->type != doubled(w, b->type)) {
        throw Rejection(
            w.span(), "the second value must be of the same kind as the first and half as wide, but they are {} and {}",
            to_string(a->type), to_string(b->type));
    }
    return w.binary(op, a, b);
}

Expr saturating(const Writer& w, Op op, Expr a, Expr b) {
    w.promote(a, b);
    if (a->type.is_float()) {
        return w.binary(op, a, b);
    }
    return a->type.bits == 64 ? saturating_in_place(w, op, a, b) : saturating_cast(w, a->type, widening(w, op, a, b));
}

Expr halving(const Writer& w, Op op, Expr a, Expr b, int rounding) {
    w.promote(a, b);
    require_integer(w, a);
    if (a->type.bits == 64) {
        return halving_in_place(w, op, a, b, rounding);
    }
    const Expr exact = widening(w, op, a, b);
    return w.cast(a->type, w.binary(Op::Div, rounding == 0 ? exact : w.binary(Op::Add, exact, rounding), 2));
}

/// Adds the highest of the dropped bits, which cannot overflow.
Expr rounding_shift(const Writer& w, Op op, Expr a, Expr amount) {
    require_integer(w, a);
    require_integer(w, amount);
    match_bits(w, a, amount);
    const Expr shifted = w.binary(op, a, amount);
    const Expr zero = w.number(amount->type, 0);
    const Expr drops = op == Op::ShiftRight ? w.binary(Op::Less, zero, amount) : w.binary(Op::Less, amount, zero);
    const Expr one_less = w.binary(op == Op::ShiftRight ? Op::Sub : Op::Add, amount, 1);
    const Expr last_dropped = w.binary(op, a, one_less);
    return w.binary(Op::Add, shifted, w.binary(Op::BitAnd, last_dropped, w.cast(a->type, drops)));
}

Expr mul_shift_right(const Writer& w, Expr a, Expr b, Expr amount, bool rounds) {
    w.promote(a, b);
    require_integer(w, a);
    if (!amount->type.is_uint()) {
        throw Rejection(w.span(), "the amount of this shift must be unsigned, but is {}", to_string(amount->type));
    }
    match_bits(w, a, amount);
    const Expr product = widening(w, Op::Mul, a, b);
    return saturating_cast(w, a->type,
                           rounds ? rounding_shift(w, Op::ShiftRight, product, amount)
                                  : w.binary(Op::ShiftRight, product, amount));
}

} // namespace lw::math
