#include "Halide.h"

using namespace Halide;

Var x("x"), y("y"), c("c"), k("k"), xi("xi"), yi("yi");

// The output is bound to whole tiles of its own size, and the input has a border that the estimates forget.
class Develop : public Generator<Develop> {
public:
    Input<Buffer<uint16_t, 2>> raw{"raw"};
    Input<Buffer<float, 2>> matrix{"matrix"};
    Input<float> gamma{"gamma"};
    Input<int> black{"black"}, white{"white"};
    Output<Buffer<uint8_t, 3>> developed{"developed"};

    void generate() {
        Func shifted("shifted"), curve("curve");
        shifted(x, y) = cast<float>(raw(x + 16, y + 12));
        curve(x) = cast<uint8_t>(clamp(pow(cast<float>(x - black) / (white - black), 1.0f / gamma) * 255, 0, 255));
        Expr mixed = shifted(x - 2, y) * matrix(0, c) + shifted(x + 2, y + 2) * matrix(1, c) + matrix(3, c);
        developed(x, y, c) = curve(clamp(cast<int>(mixed), 0, 1023));
        curve.compute_root();
        developed.reorder(c, x, y).tile(x, y, xi, yi, 32, 32, TailStrategy::RoundUp).vectorize(xi, 16).unroll(c);
        developed.bound(c, 0, 3)
            .bound(x, 0, developed.width() / 32 * 32)
            .bound(y, 0, developed.height() / 32 * 32);
        raw.set_estimates({{0, 640}, {0, 480}});
        developed.set_estimates({{0, 640}, {0, 480}, {0, 3}});
    }
};

// The type comes from the build, the scale has no default, and the layout is open.
class Rescale : public Generator<Rescale> {
public:
    GeneratorParam<bool> packed_only{"packed_only", false};
    Input<Buffer<void, 3>> input{"input"};
    Input<float> scale{"scale"};
    Output<Buffer<void, 3>> output{"output"};

    void generate() {
        Expr inverse = strict_float(1.0f / scale);
        Expr taps = cast<int>(strict_float(ceil(2 * inverse)));
        Expr begin = cast<int>(strict_float(ceil((x + 0.5f) * inverse - 0.5f - inverse)));
        begin = clamp(begin, input.dim(0).min(), input.dim(0).max() + 1 - taps);
        RDom r(0, taps);
        Func weight("weight");
        weight(x, k) = 1.0f / taps;
        Expr row = clamp(cast<int>(y * inverse), input.dim(1).min(), input.dim(1).max());
        output(x, y, c) = cast(input.type(), sum(weight(x, r) * input(begin + r, row, c)));
        weight.compute_root();
        input.dim(0).set_stride(Expr());
        output.dim(0).set_stride(Expr());
        if (!packed_only) {
            output.specialize(output.dim(0).stride() == 1 && input.dim(0).stride() == 1).vectorize(x, 8);
        }
        output.specialize(output.dim(0).stride() == 3 && output.dim(2).stride() == 1 && output.dim(2).extent() == 3 &&
                          input.dim(0).stride() == 3 && input.dim(2).stride() == 1)
            .reorder(c, x, y);
        if (packed_only) {
            output.specialize_fail("only packed RGB");
        }
    }
};

// A count of levels that divides, and sizes a table.
class Levels : public Generator<Levels> {
public:
    Input<Buffer<uint16_t, 3>> input{"input"};
    Input<int> levels{"levels"};
    Input<float> alpha{"alpha"};
    Output<Buffer<uint16_t, 3>> output{"output"};

    void generate() {
        Func edged = BoundaryConditions::repeat_edge(input);
        Func grey("grey"), remap("remap"), stack("stack"), half("half");
        grey(x, y) = edged(x, y, 1) / 65535.0f;
        remap(x) = alpha * exp(-cast<float>(x * x) / 65536);
        Expr index = clamp(cast<int>(grey(x, y) * (levels - 1) * 256), 0, (levels - 1) * 256);
        stack(x, y, k) = grey(x, y) - k * (1.0f / (levels - 1)) + remap(index - 256 * k);
        half(x, y, k) = stack(2 * x - 1, 2 * y, k) + stack(2 * x + 1, 2 * y + 1, k);
        Expr level = clamp(cast<int>(grey(x, y) * (levels - 1)), 0, levels - 2);
        output(x, y, c) = cast<uint16_t>(clamp(half(x / 2, y / 2, level) + half(x / 2, y / 2, level + 1), 0, 1) * input(x, y, c));
        remap.compute_root();
        half.compute_root().vectorize(x, 8);
    }
};

// Fixed sizes deep inside, and complex numbers as interleaved pairs.
class Transform : public Generator<Transform> {
public:
    Input<Buffer<float, 3>> input{"input"};
    Output<Buffer<float, 3>> output{"output"};

    void generate() {
        RDom r(0, 16);
        Func rows("rows"), both("both");
        rows(x, y) = Tuple(sum(input(r, y, 0) * cos(r * x * 0.39f)), sum(input(r, y, 1) * sin(r * x * 0.39f)));
        both(x, y) = Tuple(sum(rows(x, r)[0] * cos(r * y * 0.39f)), sum(rows(x, r)[1] * sin(r * y * 0.39f)));
        output(x, y, c) = mux(c, {both(x, y)[0], both(x, y)[1]});
        rows.compute_at(output, Var::outermost());
        both.compute_at(output, Var::outermost()).bound(x, 0, 16).bound(y, 0, 9).vectorize(x, 8);
        input.dim(0).set_stride(2).dim(2).set_min(0).set_extent(2).set_stride(1);
        output.dim(0).set_stride(2).dim(2).set_min(0).set_extent(2).set_stride(1);
        output.reorder(c, x, y).unroll(c);
    }
};

// Three outputs, of which two are half as large, and one has only its bins estimated.
class Planes : public Generator<Planes> {
public:
    Input<Buffer<uint8_t, 3>> input{"input"};
    Output<Buffer<uint8_t, 2>> luma{"luma"};
    Output<Buffer<uint8_t, 3>> chroma{"chroma"};
    Output<Buffer<int, 1>> counts{"counts"};

    void generate() {
        luma(x, y) = input(x, y, 1);
        chroma(c, x, y) = input(2 * x + 1, 2 * y + 1, 2 * c);
        RDom r(0, input.width(), 0, input.height());
        counts(x) = 0;
        counts(cast<int>(input(r.x, r.y, 1))) += 1;
        chroma.bound(c, 0, 2);
        counts.set_estimate(x, 0, 256);
    }
};

HALIDE_REGISTER_GENERATOR(Develop, develop)
HALIDE_REGISTER_GENERATOR(Rescale, rescale)
HALIDE_REGISTER_GENERATOR(Levels, levels)
HALIDE_REGISTER_GENERATOR(Transform, transform)
HALIDE_REGISTER_GENERATOR(Planes, planes)
