// A 3x3 depthwise convolution of bytes with zero points, scaled back to bytes in fixed point.
// edit: xo, xi, 2) => xo, xi, 4)
#include "Halide.h"

using namespace Halide;

class QuantizedDepthwise : public Generator<QuantizedDepthwise> {
public:
    Input<Buffer<uint8_t, 3>> input{"input"};
    Input<Buffer<uint8_t, 3>> filter{"filter"};
    Input<int> multiplier{"multiplier", 1518500250};
    Output<Buffer<uint8_t, 3>> output{"output"};

    void generate() {
        Var c("c"), x("x"), y("y"), co("co"), ci("ci"), xo("xo"), xi("xi");
        Func taps("taps"), total("total");
        RDom r(0, 3, 0, 3);
        taps(c, x, y) = cast<int16_t>(filter(c, x, y)) - 128;
        total(c, x, y) = 0;
        total(c, x, y) += cast<int>(taps(c, r.x, r.y)) * cast<int>(cast<int16_t>(input(c, x + r.x, y + r.y)) - 128);
        Expr scaled = rounding_shift_right(rounding_mul_shift_right(total(c, x, y), multiplier, 31), 8);
        output(c, x, y) = saturating_cast<uint8_t>(saturating_add(saturating_cast<int16_t>(scaled), cast<int16_t>(128)));

        input.set_estimates({{0, 128}, {0, 58}, {0, 58}});
        output.set_estimates({{0, 128}, {0, 56}, {0, 56}});
        filter.set_estimates({{0, 128}, {0, 3}, {0, 3}});
        multiplier.set_estimate(1518500250);

        const int lanes = natural_vector_size<int16_t>();
        output.split(c, co, ci, lanes).split(x, xo, xi, 2).reorder(ci, xi, xo, co, y);
        output.vectorize(ci).unroll(xi).parallel(y);
        taps.compute_root().vectorize(c, lanes);
        total.compute_at(output, xo).vectorize(c).unroll(x);
        total.update().reorder(c, x, r.x, r.y).vectorize(c).unroll(x).unroll(r.x).unroll(r.y);
    }
};

HALIDE_REGISTER_GENERATOR(QuantizedDepthwise, quantized_depthwise)
