// Transposes an 8-bit image in blocks that stay in registers.
// edit: tile(x, y, xi, yi, 16, 16) => tile(x, y, xi, yi, 8, 8)
#include "Halide.h"

using namespace Halide;

class Transpose : public Generator<Transpose> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Output<Buffer<uint8_t, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), xi("xi"), yi("yi");
        Func block("block"), turned("turned");
        block(x, y) = input(x, y);
        turned(x, y) = block(y, x);
        output(x, y) = turned(x, y);

        input.set_estimates({{0, 1200}, {0, 800}});
        output.set_estimates({{0, 800}, {0, 1200}});

        output.tile(x, y, xi, yi, 16, 16).vectorize(xi).unroll(yi).parallel(y);
        block.compute_at(output, x).vectorize(x).unroll(y);
        turned.compute_at(output, x).vectorize(x).unroll(y);
    }
};

HALIDE_REGISTER_GENERATOR(Transpose, transpose)
