// A table made by one kernel, padded channels in shared memory, and unrolled channels in each thread.
#include "Halide.h"

using namespace Halide;

class SharpenAndCurve : public Generator<SharpenAndCurve> {
public:
    Input<Buffer<uint8_t, 3>> input{"input"};
    Output<Buffer<uint8_t, 3>> output{"output"};

    void generate() {
        Var x("x"), y("y"), c("c"), i("i"), block("block"), thread("thread"), xo("xo"), yo("yo"), xi("xi"), yi("yi");
        Func table("table"), padded("padded"), wide("wide"), sharp("sharp");

        table(i) = cast<uint8_t>(clamp(i * (510 - i) / 255, 0, 255));
        padded(x, y, c) = input(clamp(x, 0, input.width() - 1), clamp(y, 0, input.height() - 1), c);
        wide(x, y, c) = cast<int16_t>(padded(x, y, c));
        sharp(x, y, c) = 2 * wide(x, y, c) - (wide(x - 1, y, c) + wide(x, y - 1, c) + wide(x + 1, y, c) + wide(x, y + 1, c)) / 4;
        output(x, y, c) = table(clamp(sharp(x, y, c), 0, 510));

        input.set_estimates({{0, 21}, {0, 18}, {0, 3}});
        output.set_estimates({{0, 21}, {0, 18}, {0, 3}});

        if (get_target().has_gpu_feature()) {
            table.compute_root().split(i, block, thread, 16).gpu_blocks(block).gpu_threads(thread);
            output.reorder(c, x, y).bound(c, 0, 3).unroll(c).gpu_tile(x, y, xo, yo, xi, yi, 8, 8);
            padded.compute_at(output, xo).gpu_threads(x, y);
        }
    }
};

HALIDE_REGISTER_GENERATOR(SharpenAndCurve, sharpen_and_curve)
