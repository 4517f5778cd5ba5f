// Converts a frame with interleaved half-size chroma to packed RGBA, in fixed point.
// edit: parallel(y, 16) => parallel(y, 32)
#include "Halide.h"

using namespace Halide;

class YuvToRgba : public Generator<YuvToRgba> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Input<Buffer<uint8_t, 2>> chroma{"chroma"};
    Output<Buffer<uint8_t, 3>> output{"output"};

    void generate() {
        Var x("x"), y("y"), c("c");
        Expr luma = (cast<int>(input(x, y)) - 16) * 298 + 128;
        Expr u = cast<int>(chroma(x / 2 * 2, y / 2)) - 128;
        Expr v = cast<int>(chroma(x / 2 * 2 + 1, y / 2)) - 128;
        auto byte = [](Expr value) { return cast<uint8_t>(clamp(value >> 8, 0, 255)); };
        output(c, x, y) =
            mux(c, {byte(luma + 409 * v), byte(luma - 100 * u - 208 * v), byte(luma + 516 * u), cast<uint8_t>(255)});

        input.set_estimates({{0, 1280}, {0, 720}});
        output.set_estimates({{0, 4}, {0, 1280}, {0, 720}});
        chroma.set_estimates({{0, 1280}, {0, 360}});

        output.dim(0).set_bounds(0, 4).dim(1).set_stride(4).set_min(0);
        output.unroll(c).vectorize(x, natural_vector_size<uint8_t>(), TailStrategy::RoundUp).parallel(y, 16);
    }
};

HALIDE_REGISTER_GENERATOR(YuvToRgba, yuv_to_rgba)
