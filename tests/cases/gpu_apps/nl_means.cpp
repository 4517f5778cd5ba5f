// Three stages in shared memory are refilled for each offset of a search window, while the sums stay where they are.
#include "Halide.h"

using namespace Halide;

class NlMeans : public Generator<NlMeans> {
public:
    Input<Buffer<uint8_t, 3>> input{"input"};
    Output<Buffer<float, 3>> output{"output"};

    void generate() {
        Var x("x"), y("y"), c("c"), dx("dx"), dy("dy"), xi("xi"), yi("yi");
        Func pixel("pixel"), distance("distance"), columns("columns"), patches("patches"), total("total");

        pixel(x, y, c) = BoundaryConditions::repeat_edge(input)(x, y, c) / 255.0f;
        RDom channel(0, 3), patch(-1, 3), search(-1, 3, -1, 3);
        distance(x, y, dx, dy) = sum(pow(pixel(x, y, channel) - pixel(x + dx, y + dy, channel), 2));
        columns(x, y, dx, dy) = sum(distance(x, y + patch, dx, dy));
        patches(x, y, dx, dy) = sum(columns(x + patch, y, dx, dy));
        Expr weight = exp(-patches(x, y, search.x, search.y) / 4);
        total(x, y, c) += weight * select(c == 3, 1.0f, pixel(x + search.x, y + search.y, min(c, 2)));
        output(x, y, c) = total(x, y, c) / total(x, y, 3);

        input.set_estimates({{0, 13}, {0, 10}, {0, 3}});
        output.set_estimates({{0, 13}, {0, 10}, {0, 3}});
        output.bound(c, 0, 3);

        if (get_target().has_gpu_feature()) {
            output.reorder(c, x, y).unroll(c).gpu_tile(x, y, xi, yi, 8, 4);
            total.compute_at(output, x).reorder(c, x, y).bound(c, 0, 4).unroll(c).gpu_threads(x, y);
            total.update().reorder(c, x, y, search.x, search.y).unroll(c).gpu_threads(x, y);
            distance.compute_at(total, search.x).gpu_threads(x, y);
            columns.compute_at(total, search.x).gpu_threads(x, y);
            patches.compute_at(total, x);
        }
    }
};

HALIDE_REGISTER_GENERATOR(NlMeans, nl_means)
