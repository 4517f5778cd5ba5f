// A box filter of an 8-bit image through its table of running sums.
// edit: parallel(y, 16) => parallel(y, 32)
#include "Halide.h"

using namespace Halide;

class IntegralImage : public Generator<IntegralImage> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Output<Buffer<uint8_t, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), xo("xo"), xi("xi");
        Func table("table");
        RDom across(1, input.width() - 1), down(1, input.height() - 1);
        table(x, y) = cast<uint32_t>(input(x, y));
        table(across, y) += table(across - 1, y);
        table(x, down) += table(x, down - 1);
        output(x, y) = cast<uint8_t>((table(x + 15, y + 15) - table(x, y + 15) - table(x + 15, y) + table(x, y)) / 225);

        input.set_estimates({{0, 1039}, {0, 783}});
        output.set_estimates({{0, 1024}, {0, 768}});
        input.dim(0).set_min(0).dim(1).set_min(0);

        const int lanes = natural_vector_size<uint32_t>();
        table.compute_root().vectorize(x, lanes).parallel(y, 8);
        table.update(0).parallel(y, 8);
        table.update(1).split(x, xo, xi, 128, TailStrategy::GuardWithIf).reorder(xi, down, xo);
        table.update(1).vectorize(xi, lanes).parallel(xo);
        output.vectorize(x, lanes).parallel(y, 16);
    }
};

HALIDE_REGISTER_GENERATOR(IntegralImage, integral_image)
