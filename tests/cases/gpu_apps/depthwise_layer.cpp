// Four dimensions on three axes of blocks and threads, with fused loops, a specialization and weights staged in registers.
#include "Halide.h"

using namespace Halide;

class DepthwiseLayer : public Generator<DepthwiseLayer> {
public:
    Input<Buffer<int8_t, 4>> input{"input"};
    Input<Buffer<int8_t, 3>> spatial{"spatial"};
    Input<Buffer<int8_t, 2>> mixing{"mixing"};
    Output<Buffer<int32_t, 4>> output{"output"};

    void generate() {
        Var d("d"), x("x"), y("y"), n("n"), di("di"), xi("xi"), yi("yi"), dii("dii"), tile("tile"), t("t"), ti("ti");
        RVar ro("ro"), ri("ri");
        Func filtered("filtered"), mixed("mixed");

        Func padded = BoundaryConditions::constant_exterior(input, 0);
        RDom window(0, 3, 0, 3), r(0, 6);
        filtered(d, x, y, n) += cast<int>(spatial(d, window.x, window.y)) * padded(d, x + window.x - 1, y + window.y - 1, n);
        mixed(d, x, y, n) += mixing(d, r) * filtered(r, x, y, n);
        output(d, x, y, n) = max(mixed(d, x, y, n), 0);

        input.set_estimates({{0, 6}, {0, 7}, {0, 5}, {0, 2}});
        spatial.set_estimates({{0, 6}, {0, 3}, {0, 3}});
        mixing.set_estimates({{0, 8}, {0, 6}});
        output.set_estimates({{0, 8}, {0, 7}, {0, 5}, {0, 2}});

        if (get_target().has_gpu_feature()) {
            Func(output).tile({d, x, y}, {di, xi, yi}, {8, 4, 2}).split(di, di, dii, 2).fuse(y, n, tile)
                .vectorize(dii).gpu_threads(di, xi, yi).gpu_blocks(d, x, tile);
            output.specialize(output.dim(0).extent() == 8);
            mixed.compute_at(output, di).vectorize(d);
            mixed.update().split(r, ro, ri, 2).reorder(d, ri, x, y, ro).vectorize(d).unroll(ri);
            mixing.in().compute_at(mixed, ro).vectorize(_0).unroll(_1);
            filtered.in().compute_at(output, d).fuse(d, x, t).split(t, t, ti, 4).gpu_threads(ti, t, y);
            filtered.compute_at(filtered.in(), ti).update(0).unroll(window.x).unroll(window.y);
        }
    }
};

HALIDE_REGISTER_GENERATOR(DepthwiseLayer, depthwise_layer)
