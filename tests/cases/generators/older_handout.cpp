// args: --extents 20,12
// The spellings of old course handouts. The stored result is Halide 21's for the same in today's spellings.
#include "Halide.h"

using namespace Halide;

class Handout : public Generator<Handout> {
public:
    GeneratorParam<int> radius{"radius", 1};
    ImageParam input{UInt(8), 2, "input"};
    Param<int> gain{"gain", 3};

    Func build() {
        Var x("x"), y("y");
        Image<int> taps(2 * radius + 1);
        for (int i = 0; i < taps.width(); i++) {
            taps(i) = 1 + i * i;
        }
        Func edge = BoundaryConditions::repeat_edge(input, 0, input.width(), 2, input.extent(1) - 4);
        Func mirror = BoundaryConditions::mirror_image(edge, 3, 5);
        RDom r(0, taps.width());
        Func pair("pair"), output("output");
        pair(x, y) = tuple_select(x < y, Tuple(x, y), Tuple(y, x));
        output(x, y) = sum(taps(r) * edge(x + r - radius, y)) * gain + mirror(x, y) + pair(x, y)[0];

        input.set_min(0, 0).set_stride(0, 1);
        input.dim(0).set_bounds_estimate(0, 20);
        input.dim(1).set_bounds_estimate(0, 12);
        output.estimate(x, 0, 20).estimate(y, 0, 12);
        if (auto_schedule) {
            return output;
        }
        if (get_target().has_gpu_feature() || get_target().has_feature(Target::OpenGLCompute)) {
            output.gpu_tile(x, y, 4, 4);
            edge.compute_at(output, Var::gpu_blocks()).gpu_threads(_0, _1);
        } else {
            output.vectorize(x, 4).prefetch(input, y, 2);
        }
        return output;
    }
};

RegisterGenerator<Handout> register_handout{"handout"};
