// Smooths a grey image but keeps its edges, through a coarse grid over space and brightness.
// edit: parallel(y, 8) => parallel(y, 16)
#include "Halide.h"

using namespace Halide;

class GridFilter : public Generator<GridFilter> {
public:
    Input<Buffer<float, 2>> input{"input"};
    Output<Buffer<float, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), z("z"), c("c");
        const int cell = 8;
        const float levels = 10;
        Func edged = BoundaryConditions::repeat_edge(input);
        Func grid("grid"), deep("deep"), across("across"), down("down"), sliced("sliced");
        RDom r(0, cell, 0, cell);
        Expr sample = clamp(edged(x * cell + r.x - cell / 2, y * cell + r.y - cell / 2), 0.0f, 1.0f);
        grid(x, y, z, c) = 0.0f;
        grid(x, y, cast<int>(sample * levels + 0.5f), c) += mux(c, {sample, 1.0f});
        deep(x, y, z, c) = grid(x, y, z - 1, c) + 2 * grid(x, y, z, c) + grid(x, y, z + 1, c);
        across(x, y, z, c) = deep(x - 1, y, z, c) + 2 * deep(x, y, z, c) + deep(x + 1, y, z, c);
        down(x, y, z, c) = across(x, y - 1, z, c) + 2 * across(x, y, z, c) + across(x, y + 1, z, c);
        Expr depth = clamp(input(x, y), 0.0f, 1.0f) * levels;
        Expr zi = cast<int>(depth);
        Expr xf = cast<float>(x % cell) / cell, yf = cast<float>(y % cell) / cell;
        auto row = [&](int dy, int dz) {
            return lerp(down(x / cell, y / cell + dy, zi + dz, c), down(x / cell + 1, y / cell + dy, zi + dz, c), xf);
        };
        sliced(x, y, c) = lerp(lerp(row(0, 0), row(1, 0), yf), lerp(row(0, 1), row(1, 1), yf), depth - zi);
        output(x, y) = sliced(x, y, 0) / sliced(x, y, 1);

        input.set_estimates({{0, 768}, {0, 512}});
        output.set_estimates({{0, 768}, {0, 512}});

        const int lanes = natural_vector_size<float>();
        deep.compute_root().reorder(c, z, x, y).parallel(y).vectorize(x, lanes).unroll(c);
        grid.compute_at(deep, y);
        grid.update().reorder(c, r.x, r.y, x, y).unroll(c);
        across.compute_root().reorder(c, x, y, z).parallel(z).vectorize(x, lanes).unroll(c);
        down.compute_root().reorder(c, x, y, z).parallel(z).vectorize(x, lanes).unroll(c);
        output.parallel(y, 8).vectorize(x, lanes);
    }
};

HALIDE_REGISTER_GENERATOR(GridFilter, grid_filter)
