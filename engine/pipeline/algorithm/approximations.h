#pragma once

// Halide's `fast_` functions of float32: short polynomials that take no care of NaN, infinity or a negative logarithm.

#include "engine/pipeline/algorithm/writer.h"

namespace lw::math {

/// Both are within 1e-5 of the result's size.
Expr fast_exp(const Writer& w, Expr x);
Expr fast_log(const Writer& w, Expr x);
/// Of a base that is not negative. A constant integer exponent multiplies out, as in `pow`.
Expr fast_pow(const Writer& w, Expr base, Expr exponent);
/// Both are within 1e-6 for angles up to some thousands.
Expr fast_sin(const Writer& w, Expr x);
Expr fast_cos(const Writer& w, Expr x);

} // namespace lw::math
