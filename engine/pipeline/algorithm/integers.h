#pragma once

// Halide's functions for bits and for fixed-point arithmetic, written out in terms of the IR's operators.

#include "engine/pipeline/algorithm/writer.h"

namespace lw::math {

/// Popcount, LeadingZeros or TrailingZeros.
Expr count_bits(const Writer& w, Op op, Expr x);
/// Bits beyond either end of `x` are zero.
Expr extract_bits(const Writer& w, Type type, Expr x, Expr lowest);
/// The first piece gives the lowest bits.
Expr concat_bits(const Writer& w, std::span<const Expr> pieces);

Expr div_round_to_zero(const Writer& w, Expr a, Expr b);
Expr mod_round_to_zero(const Writer& w, Expr a, Expr b);
/// Div or Mod by a uint8, in the type of the numerator. To Div, 0 stands for 256.
Expr by_small_divisor(const Writer& w, Op op, Expr numerator, Expr divisor, bool rounds_to_zero);

/// Add, Sub, Mul or a shift in a type of twice the width.
Expr widening(const Writer& w, Op op, Expr a, Expr b);
/// Add, Sub or Mul, where `b` is half as wide as `a`.
Expr widen_right(const Writer& w, Op op, Expr a, Expr b);
/// Add or Sub that stops at the ends of the type.
Expr saturating(const Writer& w, Op op, Expr a, Expr b);
/// (a op b + rounding) / 2, without overflow.
Expr halving(const Writer& w, Op op, Expr a, Expr b, int rounding);
/// A shift that rounds the bits that it drops to the nearest, halves up.
Expr rounding_shift(const Writer& w, Op op, Expr a, Expr amount);
/// (a * b) >> amount, worked out at twice the width and stopping at the ends of the type.
Expr mul_shift_right(const Writer& w, Expr a, Expr b, Expr amount, bool rounds);

} // namespace lw::math
