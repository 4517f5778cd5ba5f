// The histogram of an 8-bit image, counted in strips that are then added up.
// edit: split(r.y, strip, row, 32) => split(r.y, strip, row, 64)
#include "Halide.h"

using namespace Halide;

class Histogram : public Generator<Histogram> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Output<Buffer<int, 1>> output{"output"};

    void generate() {
        Var x("x"), part("part");
        RVar strip("strip"), row("row");
        Func counts("counts");
        RDom r(input);
        counts(x) = 0;
        counts(cast<int>(input(r.x, r.y))) += 1;
        output(x) = counts(x);

        input.set_estimates({{0, 1280}, {0, 720}});
        output.set_estimates({{0, 256}});

        const int lanes = natural_vector_size<int>();
        Func partial = counts.update().split(r.y, strip, row, 32).rfactor(strip, part);
        partial.compute_root().vectorize(x, lanes);
        partial.update().parallel(part);
        counts.compute_root().vectorize(x, lanes);
        counts.update().vectorize(x, lanes);
        output.vectorize(x, lanes);
    }
};

HALIDE_REGISTER_GENERATOR(Histogram, histogram)
