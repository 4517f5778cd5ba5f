// A separable 5x5 Gaussian of an 8-bit image, in 16 bits, with mirrored borders.
// edit: split(y, yo, yi, 32) => split(y, yo, yi, 16)
#include "Halide.h"

using namespace Halide;

class GaussianBytes : public Generator<GaussianBytes> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Output<Buffer<uint8_t, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), yo("yo"), yi("yi");
        Func edged = BoundaryConditions::mirror_interior(input);
        Func wide("wide"), rows("rows");
        wide(x, y) = cast<uint16_t>(edged(x, y));
        rows(x, y) = wide(x, y - 2) + 4 * wide(x, y - 1) + 6 * wide(x, y) + 4 * wide(x, y + 1) + wide(x, y + 2);
        Expr total = rows(x - 2, y) + 4 * rows(x - 1, y) + 6 * rows(x, y) + 4 * rows(x + 1, y) + rows(x + 2, y);
        output(x, y) = cast<uint8_t>(rounding_shift_right(total, 8));

        input.set_estimates({{0, 1920}, {0, 1080}});
        output.set_estimates({{0, 1920}, {0, 1080}});

        const int lanes = natural_vector_size<uint8_t>();
        output.split(y, yo, yi, 32).parallel(yo).vectorize(x, lanes);
        rows.compute_at(output, yi).vectorize(x, lanes);
    }
};

HALIDE_REGISTER_GENERATOR(GaussianBytes, gaussian_bytes)
