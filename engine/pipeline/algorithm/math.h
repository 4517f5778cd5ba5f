#pragma once

// Halide's functions of Exprs. Those that the IR has no operator for are written out in terms of the ones it has.

#include "engine/pipeline/algorithm/writer.h"

namespace lw::math {

/// Floor, Sqrt, Exp, Sin and their kin. Anything but a float64 is first cast to float32.
Expr of_float(const Writer& w, Op op, Expr x);
Expr atan2(const Writer& w, Expr y, Expr x);
/// A constant integer exponent multiplies out, and keeps the type of the base.
Expr pow(const Writer& w, Expr base, Expr exponent);
Expr hypot(const Writer& w, Expr x, Expr y);
Expr fract(const Writer& w, Expr x);
Expr erf(const Writer& w, Expr x);
Expr is_nan(const Writer& w, Expr x);
Expr is_inf(const Writer& w, Expr x);
Expr is_finite(const Writer& w, Expr x);

Expr abs(const Writer& w, Expr x);
Expr absd(const Writer& w, Expr a, Expr b);
Expr lerp(const Writer& w, Expr zero, Expr one, Expr weight);
Expr mux(const Writer& w, Expr index, std::span<const Expr> values);
Expr reinterpret(const Writer& w, Type type, Expr x);
Expr saturating_cast(const Writer& w, Type type, Expr x);

} // namespace lw::math
