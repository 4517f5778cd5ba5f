// Removes noise by averaging the pixels whose surroundings look alike.
// edit: xi, yi, 32, 8) => xi, yi, 32, 16)
#include "Halide.h"

using namespace Halide;

class PatchMeans : public Generator<PatchMeans> {
public:
    Input<Buffer<float, 2>> input{"input"};
    Output<Buffer<float, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), dx("dx"), dy("dy"), xi("xi"), yi("yi");
        Func edged = BoundaryConditions::mirror_image(input);
        Func padded("padded"), gap("gap"), column("column"), patch("patch"), sums("sums");
        RDom tap(-2, 5), search(-2, 5, -2, 5);
        padded(x, y) = edged(x, y);
        gap(x, y, dx, dy) = pow(padded(x, y) - padded(x + dx, y + dy), 2);
        column(x, y, dx, dy) = sum(gap(x, y + tap, dx, dy));
        patch(x, y, dx, dy) = sum(column(x + tap, y, dx, dy));
        Expr weight = exp(patch(x, y, search.x, search.y) * -0.7f);
        sums(x, y) = {0.0f, 0.0f};
        sums(x, y) = {sums(x, y)[0] + weight * padded(x + search.x, y + search.y), sums(x, y)[1] + weight};
        output(x, y) = sums(x, y)[0] / sums(x, y)[1];

        input.set_estimates({{0, 320}, {0, 240}});
        output.set_estimates({{0, 320}, {0, 240}});

        const int lanes = natural_vector_size<float>();
        padded.compute_root().vectorize(x, lanes).parallel(y, 16);
        output.tile(x, y, xi, yi, 32, 8).vectorize(xi, lanes).parallel(y);
        sums.compute_at(output, x).vectorize(x, lanes);
        sums.update().reorder(x, y, search.x, search.y).vectorize(x, lanes);
        gap.compute_at(sums, search.x).vectorize(x, lanes);
        column.compute_at(sums, y).vectorize(x, lanes);
    }
};

HALIDE_REGISTER_GENERATOR(PatchMeans, patch_means)
