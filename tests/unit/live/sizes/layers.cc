#include "Halide.h"

using namespace Halide;

using namespace Halide::ConciseCasts;

Var x("x"), y("y"), c("c"), b("b"), ci("ci"), co("co");

void share_range(int d, OutputImageParam from, OutputImageParam to) {
    to.dim(d).set_min(from.dim(d).min()).set_extent(from.dim(d).extent());
}

Expr aligned(Expr value, int to) {
    return value / to * to;
}

// Tensors are (c, x, y, b). The filter is tiled into six dimensions, and strides must be aligned.
class Convolve : public Generator<Convolve> {
public:
    Input<Buffer<uint8_t, 4>> input{"input"};
    Input<uint8_t> input_zero{"input_zero"};
    Input<Buffer<uint8_t, 6>> filter{"filter"};
    Input<Buffer<int32_t, 1>> bias{"bias"};
    Input<int> stride{"stride"}, dilation{"dilation"};
    Input<int32_t> shift{"shift"};
    Output<Buffer<uint8_t, 4>> output{"output"};

    void generate() {
        Expr depth = filter.dim(0).extent() * filter.dim(2).extent();
        RDom r(0, depth, 0, filter.dim(4).extent(), 0, filter.dim(5).extent());
        Func total("total");
        total(c, x, y, b) = bias(c);
        total(c, x, y, b) += i32(filter(r.x % 4, c % 8, r.x / 4, c / 8, r.y, r.z)) *
                             (i32(input(r.x, x * stride + r.y * dilation, y * stride + r.z * dilation, b)) - input_zero);
        output(c, x, y, b) = u8_sat(total(c, x, y, b) >> shift);

        for (OutputImageParam p : {OutputImageParam(input), OutputImageParam(bias), OutputImageParam(output)}) {
            p.dim(0).set_min(0).set_stride(1);
        }
        share_range(3, input, output);
        share_range(0, bias, output);
        filter.dim(0).set_min(0).set_extent(4).set_stride(1);
        filter.dim(1).set_min(0).set_extent(8).set_stride(4);
        filter.dim(2).set_min(0).set_stride(32);
        for (int d = 3; d < 6; d++) {
            filter.dim(d).set_min(0).set_stride(aligned(filter.dim(d).stride(), 32));
        }
        for (int d = 1; d < 4; d++) {
            input.dim(d).set_stride(aligned(input.dim(d).stride(), 4));
        }
        input.dim(0).set_extent(depth);
        output.split(c, co, ci, 8, TailStrategy::GuardWithIf).vectorize(ci);
        total.compute_at(output, co).bound_extent(c, 8).vectorize(c).update().vectorize(c);
    }
};

class Depthwise : public Generator<Depthwise> {
public:
    Input<Buffer<float, 4>> input{"input"}, taps{"taps"};
    Input<Buffer<float, 2>> mix{"mix"};
    Input<Buffer<float, 1>> bias{"bias"};
    Output<Buffer<float, 4>> output{"output"};

    void generate() {
        Expr multiplier = taps.dim(0).extent();
        Func padded("padded"), spread("spread"), mixed("mixed");
        Expr inside = x >= 0 && x < input.dim(1).extent() && y >= 0 && y < input.dim(2).extent();
        padded(c, x, y, b) = select(inside, input(c, clamp(x, 0, input.dim(1).max()), clamp(y, 0, input.dim(2).max()), b), 0.0f);
        RDom r(0, taps.dim(0).extent(), 0, taps.dim(2).extent(), 0, taps.dim(3).extent());
        spread(c, x, y, b) += taps(r.x, c, r.y, r.z) *
                              padded(c / multiplier, x + r.y - taps.dim(2).extent() / 2, y + r.z - taps.dim(3).extent() / 2, b);
        RDom d(0, mix.dim(1).extent());
        mixed(c, x, y, b) = bias(c);
        mixed(c, x, y, b) += mix(c, d) * spread(d, x, y, b);
        output(c, x, y, b) = max(mixed(c, x, y, b), 0.0f);
        spread.compute_root().vectorize(c, 8);
        output.vectorize(c, 8);
    }
};

class Pool : public Generator<Pool> {
public:
    Input<Buffer<uint8_t, 4>> input{"input"};
    Input<int> stride{"stride"}, window{"window"};
    Output<Buffer<uint8_t, 4>> output{"output"};

    void generate() {
        Func edged = BoundaryConditions::constant_exterior(input, 0);
        RDom r(0, window, 0, window);
        output(c, x, y, b) = u8(sum(u16(edged(c, x * stride + r.x, y * stride + r.y, b))) / u16(window * window));
        share_range(0, input, output);
        share_range(3, input, output);
        output.vectorize(c, 32, TailStrategy::ShiftInwards);
    }
};

class Softmax : public Generator<Softmax> {
public:
    Input<Buffer<float, 2>> input{"input"};
    Output<Buffer<float, 2>> output{"output"};

    void generate() {
        RDom r(input.dim(0).min(), input.dim(0).extent());
        Func total("total");
        total(y) += exp(input(r, y));
        output(x, y) = exp(input(x, y)) / total(y);
        total.compute_at(output, y);
    }
};

// Weights in an array, no constraints, and every size in the source.
class Network : public Generator<Network> {
public:
    Input<Buffer<float, 3>> input{"input"};
    Input<Buffer<float, 4>[2]> weights{"weights"};
    Input<Buffer<float, 2>> dense{"dense"};
    Output<Buffer<float, 1>> classes{"classes"};

    void generate() {
        Func layer = input;
        int size = 32, depth = 3;
        for (int i = 0; i < 2; i++, size /= 2, depth = 16) {
            Func padded = BoundaryConditions::constant_exterior(layer, 0.0f, {{Expr(), Expr()}, {0, size}, {0, size}});
            RDom r(0, depth, 0, 3, 0, 3);
            layer = Func("layer");
            layer(c, x, y) += weights[i](c, r.y, r.z, r.x) * padded(r.x, 2 * x + r.y - 1, 2 * y + r.z - 1);
            layer.compute_root();
        }
        RDom all(0, 16, 0, size, 0, size);
        classes(c) = sum(dense(c, all.x) * layer(all.x, all.y, all.z));
    }
};

HALIDE_REGISTER_GENERATOR(Convolve, convolve)
HALIDE_REGISTER_GENERATOR(Depthwise, depthwise)
HALIDE_REGISTER_GENERATOR(Pool, pool)
HALIDE_REGISTER_GENERATOR(Softmax, softmax)
HALIDE_REGISTER_GENERATOR(Network, network)
