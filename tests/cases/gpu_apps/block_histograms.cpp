// Each block counts a strip with atomics in shared memory; another kernel adds the strips, and one thread sums the bins.
#include "Halide.h"

using namespace Halide;

class BlockHistograms : public Generator<BlockHistograms> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Output<Buffer<uint8_t, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), xi("xi"), yi("yi"), strip("strip");
        RVar ro("ro"), ri("ri"), rxo("rxo"), rxi("rxi");
        Func counts("counts"), below("below");

        RDom r(input), bin(1, 31);
        counts(x) = 0;
        counts(input(r.x, r.y) / 8) += 1;
        below(x) = counts(0);
        below(bin) = below(bin - 1) + counts(bin);
        output(x, y) = cast<uint8_t>(below(input(x, y) / 8) * 255 / (input.width() * input.height()));

        input.set_estimates({{0, 37}, {0, 22}});
        output.set_estimates({{0, 37}, {0, 22}});

        if (get_target().has_gpu_feature()) {
            Func partial = counts.update().split(r.y, ro, ri, 4).rfactor(ro, strip);
            partial.in().compute_root().gpu_blocks(strip).gpu_threads(x);
            partial.compute_at(partial.in(), strip).store_in(MemoryType::GPUShared).gpu_threads(x);
            partial.update().atomic().split(r.x, rxo, rxi, 16).reorder(rxi, ri, rxo).gpu_threads(rxi, ri);
            counts.compute_root().gpu_tile(x, xi, 16);
            counts.update().gpu_tile(x, xi, 16);
            below.compute_root().gpu_single_thread();
            below.update().gpu_single_thread();
            output.gpu_tile(x, y, xi, yi, 16, 4);
        }
    }
};

HALIDE_REGISTER_GENERATOR(BlockHistograms, block_histograms)
