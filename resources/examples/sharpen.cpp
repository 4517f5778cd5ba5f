// An unsharp mask for float RGB: the detail that a 7-tap Gaussian removes from the luma is added to every channel.
#include "Halide.h"

using namespace Halide;

class Sharpen : public Generator<Sharpen> {
public:
    Input<Buffer<float, 3>> input{"input"};
    Input<float> sigma{"sigma", 1.4f, 0.3f, 2.0f};
    Input<float> amount{"amount", 0.8f, 0.0f, 4.0f};
    Output<Buffer<float, 3>> output{"output"};

    void generate() {
        // One half of the symmetric kernel, scaled so that all seven taps sum to one.
        bell(tap) = exp(-cast<float>(tap * tap) / (2 * sigma * sigma));
        weight(tap) = bell(tap) / (bell(0) + 2 * (bell(1) + bell(2) + bell(3)));

        Func edged = BoundaryConditions::repeat_edge(input);
        luma(x, y) = 0.2126f * edged(x, y, 0) + 0.7152f * edged(x, y, 1) + 0.0722f * edged(x, y, 2);

        Expr down = weight(0) * luma(x, y);
        for (int i = 1; i <= radius; i++) {
            down += weight(i) * (luma(x, y - i) + luma(x, y + i));
        }
        blur_y(x, y) = down;

        Expr across = weight(0) * blur_y(x, y);
        for (int i = 1; i <= radius; i++) {
            across += weight(i) * (blur_y(x - i, y) + blur_y(x + i, y));
        }
        detail(x, y) = amount * (luma(x, y) - across);

        output(x, y, c) = clamp(input(x, y, c) + detail(x, y), 0.0f, 1.0f);

        input.set_estimates({{0, 2560}, {0, 1440}, {0, 3}});
        sigma.set_estimate(1.4f);
        amount.set_estimate(0.8f);
        output.set_estimates({{0, 2560}, {0, 1440}, {0, 3}});
    }

    void schedule() {
        Var xo("xo"), xi("xi"), yo("yo"), yi("yi");
        output.bound(c, 0, 3);

        if (get_target().has_gpu_feature()) {
            // A block shares its luma and vertical blur, halo included; a thread writes all three channels.
            Var tx("tx"), ty("ty");
            weight.compute_root().gpu_single_thread();
            output.reorder(c, x, y).unroll(c).tile(x, y, xo, yo, xi, yi, 32, 16).gpu_blocks(xo, yo);
            output.split(yi, yi, ty, 8).gpu_threads(xi, ty);
            luma.compute_at(output, xo).tile(x, y, tx, ty, 32, 8, TailStrategy::GuardWithIf).gpu_threads(tx, ty);
            blur_y.compute_at(output, xo).tile(x, y, tx, ty, 32, 8, TailStrategy::GuardWithIf).gpu_threads(tx, ty);
            detail.compute_at(output, xi);
        } else {
            // Luma slides down each strip, so the input is still in cache when the output reads it again.
            const int lanes = natural_vector_size<float>();
            weight.compute_root();
            output.split(y, yo, yi, 48).reorder(x, c, yi, yo).parallel(yo).vectorize(x, lanes);
            luma.store_at(output, yo).compute_at(output, yi).vectorize(x, lanes);
            blur_y.compute_at(output, yi).vectorize(x, lanes);
            detail.compute_at(output, yi).vectorize(x, lanes);
        }
    }

private:
    static constexpr int radius = 3;

    Var x{"x"}, y{"y"}, c{"c"}, tap{"tap"};
    Func bell{"bell"}, weight{"weight"}, luma{"luma"}, blur_y{"blur_y"}, detail{"detail"};
};

HALIDE_REGISTER_GENERATOR(Sharpen, sharpen)
