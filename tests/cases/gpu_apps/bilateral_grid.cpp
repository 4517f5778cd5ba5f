// Each thread scatters into its own column of a grid in shared memory, which the block then blurs along z.
#include "Halide.h"

using namespace Halide;

class BilateralGrid : public Generator<BilateralGrid> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Output<Buffer<float, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), z("z"), c("c"), xi("xi"), yi("yi"), zi("zi");
        Func grid("grid"), along_z("along_z"), along_x("along_x"), along_y("along_y"), sliced("sliced");
        const int cell = 4;

        Func edged = BoundaryConditions::repeat_edge(input);
        RDom r(0, cell, 0, cell);
        Expr sample = edged(x * cell + r.x - cell / 2, y * cell + r.y - cell / 2);
        grid(x, y, z, c) = 0.0f;
        grid(x, y, (cast<int>(sample) + 32) / 64, c) += mux(c, {cast<float>(sample), 1.0f});
        along_z(x, y, z, c) = grid(x, y, z - 1, c) + 2 * grid(x, y, z, c) + grid(x, y, z + 1, c);
        along_x(x, y, z, c) = along_z(x - 1, y, z, c) + 2 * along_z(x, y, z, c) + along_z(x + 1, y, z, c);
        along_y(x, y, z, c) = along_x(x, y - 1, z, c) + 2 * along_x(x, y, z, c) + along_x(x, y + 1, z, c);
        Expr level = cast<int>(edged(x, y)) / 64;
        Expr fx = (x % cell) / float(cell), fy = (y % cell) / float(cell), fz = (edged(x, y) % 64) / 64.0f;
        auto plane = [&](Expr at) {
            return lerp(lerp(along_y(x / cell, y / cell, at, c), along_y(x / cell + 1, y / cell, at, c), fx),
                        lerp(along_y(x / cell, y / cell + 1, at, c), along_y(x / cell + 1, y / cell + 1, at, c), fx), fy);
        };
        sliced(x, y, c) = lerp(plane(level), plane(level + 1), fz);
        output(x, y) = sliced(x, y, 0) / sliced(x, y, 1);

        input.set_estimates({{0, 27}, {0, 19}});
        output.set_estimates({{0, 27}, {0, 19}});

        if (get_target().has_gpu_feature()) {
            along_z.compute_root().reorder(c, z, x, y).gpu_tile(x, y, xi, yi, 4, 4);
            grid.reorder(c, z, x, y).compute_at(along_z, x).gpu_threads(x, y);
            grid.update().reorder(c, r.x, r.y, x, y).gpu_threads(x, y).unroll(c);
            along_x.compute_root().reorder(c, x, y, z).reorder_storage(c, x, y, z).vectorize(c).unroll(y, 2, TailStrategy::RoundUp)
                .gpu_tile(x, y, z, xi, yi, zi, 8, 2, 1, TailStrategy::RoundUp);
            along_y.compute_root().reorder(c, x, y, z).reorder_storage(c, x, y, z).vectorize(c)
                .gpu_tile(x, y, z, xi, yi, zi, 4, 4, 2, TailStrategy::GuardWithIf);
            output.gpu_tile(x, y, xi, yi, 8, 4);
            sliced.compute_at(output, xi).vectorize(c);
        }
    }
};

HALIDE_REGISTER_GENERATOR(BilateralGrid, bilateral_grid)
