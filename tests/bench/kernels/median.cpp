// The 3x3 median of an 8-bit image with a black border.
// edit: split(y, yo, yi, 32) => split(y, yo, yi, 16)
#include "Halide.h"

using namespace Halide;

class Median : public Generator<Median> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Output<Buffer<uint8_t, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), yo("yo"), yi("yi");
        Func edged = BoundaryConditions::constant_exterior(input, 0);
        Func low("low"), middle("middle"), high("high");
        auto mid = [](Expr a, Expr b, Expr c) { return max(min(max(a, b), c), min(a, b)); };
        low(x, y) = min(edged(x, y - 1), edged(x, y), edged(x, y + 1));
        middle(x, y) = mid(edged(x, y - 1), edged(x, y), edged(x, y + 1));
        high(x, y) = max(edged(x, y - 1), edged(x, y), edged(x, y + 1));
        output(x, y) = mid(max(low(x - 1, y), low(x, y), low(x + 1, y)),
                           mid(middle(x - 1, y), middle(x, y), middle(x + 1, y)),
                           min(high(x - 1, y), high(x, y), high(x + 1, y)));

        input.set_estimates({{0, 1920}, {0, 1080}});
        output.set_estimates({{0, 1920}, {0, 1080}});

        const int lanes = natural_vector_size<uint8_t>();
        output.split(y, yo, yi, 32).parallel(yo).vectorize(x, lanes);
        edged.store_at(output, yo).compute_at(output, yi).vectorize(_0, lanes);
    }
};

HALIDE_REGISTER_GENERATOR(Median, median)
