// A pyramid that fills holes, with small levels on the host, and vectors of channels in threads that each make four pixels.
#include "Halide.h"

using namespace Halide;

class FillHoles : public Generator<FillHoles> {
public:
    Input<Buffer<uint8_t, 3>> input{"input"};
    Output<Buffer<float, 3>> output{"output"};

    void generate() {
        Var x("x"), y("y"), c("c"), xo("xo"), yo("yo"), xi("xi"), yi("yi"), xii("xii"), yii("yii"), ci("ci");
        const int levels = 4;
        Func down[levels], narrow[levels], wide[levels], filled[levels];

        Func edged = BoundaryConditions::repeat_edge(input);
        down[0](x, y, c) = select(c < 3, edged(x, y, c) / 255.0f, 1.0f) * (edged(x, y, 3) + 1.0f) / 256;
        for (int l = 1; l < levels; l++) {
            narrow[l](x, y, c) = (down[l - 1](2 * x - 1, y, c) + 2 * down[l - 1](2 * x, y, c) + down[l - 1](2 * x + 1, y, c)) / 4;
            down[l](x, y, c) = (narrow[l](x, 2 * y - 1, c) + 2 * narrow[l](x, 2 * y, c) + narrow[l](x, 2 * y + 1, c)) / 4;
        }
        filled[levels - 1](x, y, c) = down[levels - 1](x, y, c);
        for (int l = levels - 2; l >= 0; l--) {
            wide[l](x, y, c) = (filled[l + 1](x / 2, y, c) + filled[l + 1]((x + 1) / 2, y, c)) / 2;
            filled[l](x, y, c) = down[l](x, y, c) + (1 - down[l](x, y, 3)) * (wide[l](x, y / 2, c) + wide[l](x, (y + 1) / 2, c)) / 2;
        }
        output(x, y, c) = filled[0](x, y, c) / filled[0](x, y, 3);

        input.set_estimates({{0, 23}, {0, 17}, {0, 4}});
        output.set_estimates({{0, 23}, {0, 17}, {0, 3}});
        output.bound(c, 0, 3);

        if (get_target().has_gpu_feature()) {
            output.reorder(c, x, y).tile(x, y, xo, yo, xi, yi, 8, 8).tile(xi, yi, xii, yii, 2, 2)
                .gpu_blocks(xo, yo).gpu_threads(xi, yi).unroll(xii).unroll(yii).unroll(c);
            wide[0].compute_at(output, xi).reorder(c, x, y).reorder_storage(c, x, y).vectorize(c);
            down[1].compute_root().gpu_tile(x, y, c, xi, yi, ci, 4, 4, 4);
            narrow[1].compute_at(down[1], x).reorder(c, x, y).unroll(c).gpu_threads(x, y);
            down[2].compute_root().gpu_tile(x, y, xi, yi, 4, 2, TailStrategy::RoundUp);
            down[3].compute_root().parallel(c);
            filled[2].compute_root().vectorize(x, 4);
            filled[1].compute_root().reorder(c, x, y).gpu_tile(x, y, xi, yi, 4, 4);
        } else {
            for (int l = 1; l < levels; l++) {
                down[l].compute_root();
                filled[l].compute_root();
            }
        }
    }
};

HALIDE_REGISTER_GENERATOR(FillHoles, fill_holes)
