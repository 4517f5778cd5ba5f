// Applies a colour matrix in fixed point to pixels whose channels lie side by side, and writes them so.
// edit: parallel(y, 16) => parallel(y, 32)
#include "Halide.h"

using namespace Halide;

class PackedRgb : public Generator<PackedRgb> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Output<Buffer<uint8_t, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), c("c"), pixel("pixel");
        Func mixed("mixed");
        auto channel = [&](int which) { return cast<int16_t>(input(3 * x + which, y)); };
        auto mix = [&](int r, int g, int b) {
            return saturating_cast<uint8_t>((r * channel(0) + g * channel(1) + b * channel(2) + 32) >> 6);
        };
        mixed(c, x, y) = mux(c, {mix(88, -16, -8), mix(-12, 84, -8), mix(-4, -24, 92)});
        output(x, y) = mixed(x % 3, x / 3, y);

        input.set_estimates({{0, 3840}, {0, 720}});
        output.set_estimates({{0, 3840}, {0, 720}});

        output.align_bounds(x, 3).split(x, pixel, c, 3).unroll(c);
        output.vectorize(pixel, natural_vector_size<uint8_t>()).parallel(y, 16);
    }
};

HALIDE_REGISTER_GENERATOR(PackedRgb, packed_rgb)
