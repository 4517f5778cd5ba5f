// Scans down and up each column in storage whose size only the run knows, then a transpose through shared memory.
#include "Halide.h"

using namespace Halide;

class IirBlur : public Generator<IirBlur> {
public:
    Input<Buffer<float, 3>> input{"input"};
    Input<float> alpha{"alpha", 0.3f};
    Output<Buffer<float, 3>> output{"output"};

    void generate() {
        Var x("x"), y("y"), c("c"), xi("xi"), yi("yi");
        auto blur_and_turn = [&](Func source, Expr height, bool is_fused) {
            Func blur("blur"), turned("turned");
            RDom r(1, height - 1);
            blur(x, y, c) = undef<float>();
            blur(x, 0, c) = source(x, 0, c);
            blur(x, r, c) = lerp(blur(x, r - 1, c), source(x, r, c), alpha);
            blur(x, height - 1 - r, c) = lerp(blur(x, height - r, c), blur(x, height - 1 - r, c), alpha);
            turned(x, y, c) = blur(y, x, c);
            if (get_target().has_gpu_feature() && is_fused) {
                turned.compute_root().split(y, y, yi, 4, TailStrategy::GuardWithIf).split(x, x, xi, 8, TailStrategy::GuardWithIf)
                    .reorder(xi, yi, x, y).gpu_blocks(y, c).gpu_threads(xi, yi);
                blur.compute_at(turned, y);
                for (int i = 0; i < 3; i++) {
                    blur.update(i).gpu_threads(x);
                }
            } else if (get_target().has_gpu_feature()) {
                turned.compute_root().gpu_tile(x, y, xi, yi, 4, 4, TailStrategy::GuardWithIf).gpu_blocks(c);
                blur.in().compute_at(turned, x).gpu_threads(x, y);
                blur.compute_root();
                for (int i = 0; i < 3; i++) {
                    blur.update(i).gpu_tile(x, xi, 8, TailStrategy::GuardWithIf).gpu_blocks(c);
                }
            }
            return turned;
        };
        Func edged = BoundaryConditions::repeat_edge(input);
        Func source("source");
        source(x, y, c) = edged(x, y, c);
        Func once = blur_and_turn(source, input.height(), false);
        output(x, y, c) = blur_and_turn(once, input.width(), true)(x, y, c);

        input.set_estimates({{0, 19}, {0, 14}, {0, 3}});
        alpha.set_estimate(0.3f);
        output.set_estimates({{0, 19}, {0, 14}, {0, 3}});
        if (get_target().has_gpu_feature()) {
            output.gpu_tile(x, y, xi, yi, 8, 2);
        }
    }
};

HALIDE_REGISTER_GENERATOR(IirBlur, iir_blur)
