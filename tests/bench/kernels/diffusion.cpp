// Forty steps of diffusion on a small image, each a parallel loop with little to do.
// edit: output.parallel(y, 8) => output.parallel(y, 4)
#include "Halide.h"

using namespace Halide;

class Diffusion : public Generator<Diffusion> {
public:
    Input<Buffer<float, 2>> input{"input"};
    Output<Buffer<float, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y");
        const int lanes = natural_vector_size<float>();
        Func last = BoundaryConditions::repeat_edge(input);
        for (int step = 0; step < 40; step++) {
            Func next;
            next(x, y) = 0.5f * last(x, y) + 0.25f * (last(x, y - 1) + last(x, y + 1));
            next.compute_root().vectorize(x, lanes).parallel(y, 4);
            last = next;
        }
        output(x, y) = last(x, y);

        input.set_estimates({{0, 256}, {0, 64}});
        output.set_estimates({{0, 256}, {0, 64}});

        output.parallel(y, 8).vectorize(x, lanes);
    }
};

HALIDE_REGISTER_GENERATOR(Diffusion, diffusion)
