// Helpers shared by the quantized kernels.
#ifndef QNN_QUANT_UTIL_H_
#define QNN_QUANT_UTIL_H_

#include "Halide.h"

namespace qnn {

// Inputs are scaled up by this many bits before two tensors are combined.
constexpr int kElementwiseHeadroom = 6;

#ifndef QNN_CHANNEL_ALIGNMENT
#define QNN_CHANNEL_ALIGNMENT 4
#endif

struct Requantization {
  Halide::Expr multiplier;  // Q31
  Halide::Expr shift;       // To the right
  Halide::Expr zero;
  Halide::Expr lo, hi;
};

int VectorRegisterCount(const Halide::Target &target);

// The number of 8-bit products that one instruction accumulates into a lane.
int DotProductWidth(const Halide::Target &target, Halide::Type t);

Halide::Expr AlignDown(const Halide::Expr &x, const Halide::Expr &n);
Halide::Expr AlignUp(const Halide::Expr &x, const Halide::Expr &n);

// Promises that a dimension starts at zero and holds a multiple of n elements.
void RequireAligned(Halide::Internal::Dimension dim, int n);

// Tensors are stored (c, x, y, b).
void RequireNhwc(Halide::OutputImageParam tensor);
void RequireSameRange(int d, Halide::OutputImageParam from, Halide::OutputImageParam to);

Halide::Expr Requantize(const Halide::Expr &acc, const Requantization &q, const Halide::Target &target);

}  // namespace qnn

#endif  // QNN_QUANT_UTIL_H_
