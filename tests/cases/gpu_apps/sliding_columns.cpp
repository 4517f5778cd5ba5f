// Windows slide down a strip: one in the registers of each thread, and one in shared memory that feeds it.
#include "Halide.h"

using namespace Halide;

class SlidingColumns : public Generator<SlidingColumns> {
public:
    Input<Buffer<uint16_t, 2>> input{"input"};
    Output<Buffer<uint16_t, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), xi("xi"), yi("yi"), row("row");
        Func across("across"), first("first"), halved("halved"), again("again");

        Func edged = BoundaryConditions::repeat_edge(input);
        across(x, y) = edged(x - 1, y) + 2 * edged(x, y) + edged(x + 1, y);
        first(x, y) = across(x, y - 1) + 3 * across(x, y) + across(x, y + 1);
        halved(x, y) = first(x, y) / 2;
        again(x, y) = halved(x - 1, y - 1) + halved(x + 1, y + 1);
        output(x, y) = again(x - 1, y) ^ again(x + 2, y - 2);

        input.set_estimates({{0, 35}, {0, 27}});
        output.set_estimates({{0, 35}, {0, 27}});

        if (get_target().has_gpu_feature()) {
            first.compute_root().split(y, y, row, 8).split(x, x, xi, 16).reorder(row, xi, x, y).gpu_blocks(x, y).gpu_threads(xi);
            across.store_at(first, xi).compute_at(first, row);
            output.tile(x, y, xi, yi, 16, 6).gpu_blocks(x, y).gpu_threads(xi);
            halved.store_at(output, x).compute_at(output, yi).gpu_threads(x);
            again.store_at(output, x).compute_at(output, yi).gpu_threads(x);
        }
    }
};

HALIDE_REGISTER_GENERATOR(SlidingColumns, sliding_columns)
