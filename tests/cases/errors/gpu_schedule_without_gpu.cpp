// A GPU schedule stands outside any test of the target, and the target has no GPU.
#include "Halide.h"

using namespace Halide;

class GpuScheduleWithoutGpu : public Generator<GpuScheduleWithoutGpu> {
public:
    Input<Buffer<uint8_t, 2>> photo{"photo"};
    Output<Buffer<uint8_t, 2>> negative{"negative"};

    void generate() {
        Var x("x"), y("y"), xi("xi"), yi("yi");
        negative(x, y) = 255 - photo(x, y);

        photo.set_estimates({{0, 35}, {0, 27}});
        negative.set_estimates({{0, 35}, {0, 27}});

        negative.gpu_tile(x, y, xi, yi, 8, 8);  // error: negative
    }
};

HALIDE_REGISTER_GENERATOR(GpuScheduleWithoutGpu, gpu_schedule_without_gpu)
