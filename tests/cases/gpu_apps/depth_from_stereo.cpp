// A cost volume, an argmin in each thread, and a gather whose reach depends on that depth.
#include "Halide.h"

using namespace Halide;

class DepthFromStereo : public Generator<DepthFromStereo> {
public:
    Input<Buffer<uint8_t, 2>> left{"left"};
    Input<Buffer<uint8_t, 2>> right{"right"};
    Output<Buffer<int32_t, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), z("z"), c("c"), xi("xi"), yi("yi"), zi("zi");
        Func cost("cost"), smooth("smooth"), depth("depth"), widest("widest"), gathered("gathered");

        Func a = BoundaryConditions::repeat_edge(left), b = BoundaryConditions::mirror_interior(right);
        cost(x, y, z) = cast<uint16_t>(min(absd(a(x, y), b(x + z, y)), absd(a(x, y), b(x + z + 1, y))));
        RDom box(-1, 3, -1, 3), slice(0, 6), reach(-2, 5), disc(-2, 5, -2, 5);
        smooth(x, y, z) = sum(box, cost(x + box.x, y + box.y, z));
        depth(x, y) = argmin(slice, smooth(x, y, slice))[0];
        widest(x, y) = maximum(depth(x + reach, y) / 2);
        disc.where(disc.x * disc.x + disc.y * disc.y <= widest(x, y) * widest(x, y));
        gathered(x, y) = Tuple(0, cast<uint8_t>(0));
        gathered(x, y) = Tuple(gathered(x, y)[0] + a(x + disc.x, y + disc.y), gathered(x, y)[1] + 1);
        output(x, y) = gathered(x, y)[0] / gathered(x, y)[1];

        left.set_estimates({{0, 18}, {0, 11}});
        right.set_estimates({{0, 18}, {0, 11}});
        output.set_estimates({{0, 18}, {0, 11}});

        if (get_target().has_gpu_feature()) {
            smooth.compute_root().gpu_tile(x, y, z, xi, yi, zi, 4, 4, 2);
            cost.compute_at(smooth, x).gpu_threads(x, y, z);
            depth.compute_root().gpu_tile(x, y, xi, yi, 8, 2);
            output.gpu_tile(x, y, xi, yi, 8, 4);
            widest.compute_at(output, x).gpu_threads(x, y);
            gathered.compute_at(output, xi);
        } else {
            depth.compute_root();
            widest.compute_root();
        }
    }
};

HALIDE_REGISTER_GENERATOR(DepthFromStereo, depth_from_stereo)
