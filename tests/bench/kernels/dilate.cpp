// The maximum over 7x7 pixels of a 16-bit image that wraps around, with a window that slides along the vectors.
// edit: parallel(y, 16) => parallel(y, 32)
#include "Halide.h"

using namespace Halide;

class Dilate : public Generator<Dilate> {
public:
    Input<Buffer<uint16_t, 2>> input{"input"};
    Output<Buffer<uint16_t, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), xo("xo"), xi("xi");
        Func edged = BoundaryConditions::repeat_image(input);
        Func column("column");
        RDom r(-3, 7);
        column(x, y) = maximum(edged(x, y + r));
        Expr widest = column(x - 3, y);
        for (int dx = -2; dx <= 3; dx++) {
            widest = max(widest, column(x + dx, y));
        }
        output(x, y) = widest;

        input.set_estimates({{0, 1280}, {0, 720}});
        output.set_estimates({{0, 1280}, {0, 720}});

        const int lanes = natural_vector_size<uint16_t>();
        output.split(x, xo, xi, lanes, TailStrategy::RoundUp).vectorize(xi);
        column.store_at(output, y).compute_at(output, xo).vectorize(x, lanes);
        output.parallel(y, 16);
    }
};

HALIDE_REGISTER_GENERATOR(Dilate, dilate)
