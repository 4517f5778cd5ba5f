// Halves an 8-bit image by averaging, with repeated edges and nothing stored in between.
// edit: parallel(y, 16) => parallel(y, 32)
#include "Halide.h"

using namespace Halide;

class HalveBytes : public Generator<HalveBytes> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Output<Buffer<uint8_t, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y");
        Func edged = BoundaryConditions::repeat_edge(input);
        Func wide("wide"), tall("tall");
        wide(x, y) = cast<uint16_t>(edged(x, y));
        tall(x, y) = wide(x, 2 * y - 1) + 2 * wide(x, 2 * y) + wide(x, 2 * y + 1);
        output(x, y) = cast<uint8_t>((tall(2 * x - 1, y) + 2 * tall(2 * x, y) + tall(2 * x + 1, y) + 8) / 16);

        input.set_estimates({{0, 1920}, {0, 1080}});
        output.set_estimates({{0, 960}, {0, 540}});

        output.vectorize(x, natural_vector_size<uint16_t>()).parallel(y, 16);
    }
};

HALIDE_REGISTER_GENERATOR(HalveBytes, halve_bytes)
