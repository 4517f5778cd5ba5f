// args: quantized_ops/quant_util.cpp -I . -D QNN_CHANNEL_ALIGNMENT=8 --generator QConv2D filter.type=uint8 --extents 24,9,6,2 input_zero=121 filter_zero=130 stride_x=2 stride_y=1 dilation_x=1 dilation_y=2 output_multiplier=1518500250 output_shift=10 output_zero=118 output_min=5 output_max=250
#include "Halide.h"
#include "quantized_ops/quant_util.h"

using namespace Halide;
using namespace Halide::BoundaryConditions;
using namespace Halide::ConciseCasts;

namespace qnn {

class QConv2D : public Generator<QConv2D> {
 public:
  GeneratorParam<int> unroll_reduction_{"unroll_reduction", 4};

  Input<Buffer<uint8_t, 4>> input_{"input"};
  Input<uint8_t> input_zero_{"input_zero"};
  // Indexed (input channel, x, y, output channel). Either uint8 or int8.
  Input<Buffer<void, 4>> filter_{"filter"};
  Input<uint8_t> filter_zero_{"filter_zero"};
  Input<Buffer<int32_t, 1>> bias_{"bias"};

  Input<int> stride_x_{"stride_x"};
  Input<int> stride_y_{"stride_y"};
  Input<int> dilation_x_{"dilation_x"};
  Input<int> dilation_y_{"dilation_y"};

  Input<int32_t> output_multiplier_{"output_multiplier"};
  Input<int32_t> output_shift_{"output_shift"};
  Input<uint8_t> output_zero_{"output_zero"};
  Input<uint8_t> output_min_{"output_min"};
  Input<uint8_t> output_max_{"output_max"};

  Output<Buffer<uint8_t, 4>> output_{"output"};

  void generate() {
    Var c("c"), x("x"), y("y"), b("b"), ci("ci"), co("co"), k("k");

    const Expr depth = filter_.dim(0).extent();
    const Expr filter_w = filter_.dim(1).extent();
    const Expr filter_h = filter_.dim(2).extent();
    const int dot = DotProductWidth(target, filter_.type());

    add_requirement(stride_x_ > 0 && stride_y_ > 0, "Strides must be positive, got", stride_x_, stride_y_);

    // SAME padding, with the value that represents zero.
    Func padded = constant_exterior(input_, input_zero_,
                                    {{Expr(), Expr()},
                                     {input_.dim(1).min(), input_.dim(1).extent()},
                                     {input_.dim(2).min(), input_.dim(2).extent()}});
    Func centered("centered");
    centered(c, x, y, b) = i16(padded(c, x, y, b)) - i16(input_zero_);

    Func weights("weights");
    Expr w = i16(filter_(k * dot + ci, x, y, min(c, filter_.dim(3).max())));
    weights(ci, c, k, x, y) = filter_.type().is_uint() ? w - i16(filter_zero_) : w;

    RDom r(0, depth, 0, filter_w, 0, filter_h, "r");
    Expr in_x = x * stride_x_ + (r.y - filter_w / 2) * dilation_x_;
    Expr in_y = y * stride_y_ + (r.z - filter_h / 2) * dilation_y_;

    Func acc("acc");
    acc(c, x, y, b) = bias_(min(c, bias_.dim(0).max()));
    acc(c, x, y, b) += widening_mul(weights(r.x % dot, c, r.x / dot, r.y, r.z), centered(r.x, in_x, in_y, b));

    const Requantization q = {output_multiplier_, output_shift_, output_zero_, output_min_, output_max_};
    output_(c, x, y, b) = Requantize(acc(c, x, y, b), q, target);

    // Schedule.
    RequireNhwc(input_);
    RequireNhwc(output_);
    RequireSameRange(3, input_, output_);
    RequireAligned(filter_.dim(0), QNN_CHANNEL_ALIGNMENT);
    for (int d = 1; d < 4; d++) filter_.dim(d).set_min(0);
    bias_.dim(0).set_min(0);

    const int lanes = natural_vector_size<int32_t>();
    const int accumulators = VectorRegisterCount(target) >= 32 ? 12 : 8;
    const Expr out_channels = output_.dim(0).extent();
    const Expr out_width = output_.dim(1).extent();

    // Use the largest register tile that fits in the output.
    Var xo("xo");
    const std::pair<int, int> tiles[] = {{4, 3}, {2, 4}, {1, 4}, {2, 1}};
    for (const auto &[tile_c, tile_x] : tiles) {
      if (tile_c * tile_x > accumulators) continue;
      output_.specialize(out_channels >= tile_c * lanes && out_width >= tile_x)
          .split(c, co, c, tile_c * lanes, TailStrategy::ShiftInwards)
          .split(x, xo, x, tile_x, TailStrategy::ShiftInwards)
          .reorder(c, x, co, xo, y, b)
          .vectorize(c)
          .unroll(x);
    }
    output_.split(c, co, c, lanes, TailStrategy::GuardWithIf)
        .split(x, xo, x, 1)
        .reorder(c, x, co, xo, y, b)
        .vectorize(c);

    RVar rco("rco"), rci("rci");
    acc.compute_at(output_, co).store_in(MemoryType::Stack).vectorize(c, lanes, TailStrategy::RoundUp);
    acc.update()
        .split(r.x, rco, rci, unroll_reduction_)
        .reorder(rci, c, x, rco, r.y, r.z)
        .vectorize(c, lanes, TailStrategy::RoundUp)
        .atomic()
        .vectorize(rci, dot)
        .unroll(rci);
    acc.update().specialize(filter_w == 1 && filter_h == 1);

    weights.compute_root().bound(ci, 0, dot).align_storage(c, lanes).unroll(ci);

    centered.compute_at(output_, y);
    for (int n = natural_vector_size<int16_t>(); n >= QNN_CHANNEL_ALIGNMENT; n /= 2) {
      centered.specialize(depth >= n).vectorize(c, n);
    }
  }
};

class QPool : public Generator<QPool> {
 public:
  enum class Kind { kMax, kAverage };
  GeneratorParam<Kind> kind_{"kind", Kind::kMax, {{"max", Kind::kMax}, {"average", Kind::kAverage}}};

  Input<Buffer<uint8_t, 4>> input_{"input"};
  Input<int[2]> stride_{"stride"};
  Input<int[2]> window_{"window"};
  Input<uint8_t> output_min_{"output_min"};
  Input<uint8_t> output_max_{"output_max"};
  Output<Buffer<uint8_t, 4>> output_{"output"};

  void generate() {
    Var c("c"), x("x"), y("y"), b("b");

    RDom r(0, window_[0], 0, window_[1]);
    Expr in_x = x * stride_[0] + r.x, in_y = y * stride_[1] + r.y;
    r.where(in_x <= input_.dim(1).max() && in_y <= input_.dim(2).max());
    Expr sample = repeat_edge(input_)(c, in_x, in_y, b);

    Func pooled("pooled");
    Expr result;
    if (kind_ == Kind::kMax) {
      pooled(c, x, y, b) = output_min_;
      pooled(c, x, y, b) = max(pooled(c, x, y, b), sample);
      result = pooled(c, x, y, b);
    } else {
      pooled(c, x, y, b) += u16(sample);
      Expr count = min(window_[0], input_.dim(1).extent() - x * stride_[0]) *
                   min(window_[1], input_.dim(2).extent() - y * stride_[1]);
      result = u8_sat((pooled(c, x, y, b) + count / 2) / count);
    }
    output_(c, x, y, b) = clamp(result, output_min_, output_max_);

    RequireSameRange(0, input_, output_);
    RequireSameRange(3, input_, output_);
    output_.reorder(c, b, x, y);
    for (int n : {2, 1}) {
      const int width = n * natural_vector_size<uint8_t>();
      output_.specialize(output_.dim(0).extent() >= width).vectorize(c, width);
    }
  }
};

class QAdd : public Generator<QAdd> {
 public:
  Input<Buffer<uint8_t, 2>> a_{"a"}, b_{"b"};
  Input<uint8_t> a_zero_{"a_zero"}, b_zero_{"b_zero"};
  Input<int16_t> a_multiplier_{"a_multiplier"}, b_multiplier_{"b_multiplier"};
  Input<uint8_t> output_zero_{"output_zero"};
  Output<Buffer<uint8_t, 2>> output_{"output"};

  void generate() {
    Var x("x"), y("y");
    Expr a = (i16(a_(x, y)) - i16(a_zero_)) << kElementwiseHeadroom;
    Expr b = (i16(b_(x, y)) - i16(b_zero_)) << kElementwiseHeadroom;
    Expr total = widening_mul(a, a_multiplier_) + widening_mul(b, b_multiplier_);
    output_(x, y) = u8_sat(rounding_shift_right(total, 10 + kElementwiseHeadroom) + output_zero_);

    // Either operand may be broadcast along x.
    output_.vectorize(x, natural_vector_size<uint8_t>(), TailStrategy::Predicate);
    a_.dim(0).set_stride(Expr());
    b_.dim(0).set_stride(Expr());
    for (int broadcast = 0; broadcast < 3; broadcast++) {
      output_.specialize(a_.dim(0).stride() == (broadcast == 1 ? 0 : 1) &&
                         b_.dim(0).stride() == (broadcast == 2 ? 0 : 1));
    }
    output_.specialize_fail("The innermost stride must be 0 or 1.");
  }
};

}  // namespace qnn

HALIDE_REGISTER_GENERATOR(qnn::QConv2D, QConv2D)
HALIDE_REGISTER_GENERATOR(qnn::QPool, QPool)
HALIDE_REGISTER_GENERATOR(qnn::QAdd, QAdd)
