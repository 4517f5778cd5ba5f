#include "quantized_ops/quant_util.h"

using namespace Halide;
using namespace Halide::ConciseCasts;

namespace qnn {

int VectorRegisterCount(const Target &target) {
  switch (target.arch) {
    case Target::X86:
      return target.features_any_of({Target::AVX512_Skylake, Target::AVX512_Cannonlake}) ? 32 : 16;
    case Target::ARM:
      return target.bits == 64 ? 32 : 16;
    case Target::Hexagon:
      return 32;
    default:
      return 16;
  }
}

int DotProductWidth(const Target &target, Type t) {
  if (t.bits() != 8) return 2;
  return (target.arch == Target::Hexagon || target.has_feature(Target::ARMDotProd)) ? 4 : 2;
}

Expr AlignDown(const Expr &x, const Expr &n) { return (x / n) * n; }

Expr AlignUp(const Expr &x, const Expr &n) { return AlignDown(x + n - 1, n); }

void RequireAligned(Internal::Dimension dim, int n) {
  dim.set_bounds(0, AlignDown(dim.extent(), n));
}

void RequireNhwc(OutputImageParam tensor) {
  RequireAligned(tensor.dim(0), QNN_CHANNEL_ALIGNMENT);
  tensor.set_host_alignment(QNN_CHANNEL_ALIGNMENT);
  for (int d = 1; d < tensor.dimensions(); d++) {
    tensor.dim(d).set_stride(AlignDown(tensor.dim(d).stride(), QNN_CHANNEL_ALIGNMENT));
  }
}

void RequireSameRange(int d, OutputImageParam from, OutputImageParam to) {
  to.dim(d).set_min(from.dim(d).min()).set_extent(from.dim(d).extent());
}

Expr Requantize(const Expr &acc, const Requantization &q, const Target &target) {
  Expr scaled = rounding_mul_shift_right(acc, q.multiplier, 31);
  scaled = rounding_shift_right(scaled, u32(q.shift));
  Expr narrow = target.arch == Target::Hexagon ? u8_sat(scaled + q.zero)
                                               : u8_sat(saturating_add(i16_sat(scaled), i16(q.zero)));
  return max(min(narrow, q.hi), q.lo);
}

}  // namespace qnn
