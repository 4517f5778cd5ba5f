// Pyramids whose kernels get smaller blocks at each level, with a table and a level chosen by the data.
#include "Halide.h"

using namespace Halide;

class LocalLaplacian : public Generator<LocalLaplacian> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Input<float> gain{"gain", 0.5f};
    Output<Buffer<float, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), k("k"), xi("xi"), yi("yi");
        const int depth = 3, tones = 4;
        auto shrink = [&](Func f) {
            Func rows, both;
            rows(x, y, _) = (f(x, 2 * y - 1, _) + 2 * f(x, 2 * y, _) + f(x, 2 * y + 1, _)) / 4;
            both(x, y, _) = (rows(2 * x - 1, y, _) + 2 * rows(2 * x, y, _) + rows(2 * x + 1, y, _)) / 4;
            return both;
        };
        auto grow = [&](Func f) {
            Func wide, both;
            wide(x, y, _) = (f(x / 2, y, _) + f((x + 1) / 2, y, _)) / 2;
            both(x, y, _) = (wide(x, y / 2, _) + wide(x, (y + 1) / 2, _)) / 2;
            return both;
        };

        Func edged = BoundaryConditions::repeat_edge(input);
        Func curve("curve"), toned[depth], detail[depth], plain[depth], result[depth];
        curve(x) = gain * x * exp(-x * x / 9000.0f);
        plain[0](x, y) = cast<float>(edged(x, y));
        toned[0](x, y, k) = plain[0](x, y) + curve(cast<int>(edged(x, y)) - 85 * k);
        for (int j = 1; j < depth; j++) {
            plain[j](x, y) = shrink(plain[j - 1])(x, y);
            toned[j](x, y, k) = shrink(toned[j - 1])(x, y, k);
        }
        for (int j = depth - 1; j >= 0; j--) {
            const bool is_top = j == depth - 1;
            detail[j](x, y, k) = is_top ? Expr(toned[j](x, y, k)) : toned[j](x, y, k) - grow(toned[j + 1])(x, y, k);
            Expr tone = plain[j](x, y) / 85;
            Expr low = clamp(cast<int>(tone), 0, tones - 2);
            Expr mixed = lerp(detail[j](x, y, low), detail[j](x, y, low + 1), tone - low);
            result[j](x, y) = is_top ? mixed : mixed + grow(result[j + 1])(x, y);
        }
        output(x, y) = result[0](x, y);

        input.set_estimates({{0, 29}, {0, 22}});
        gain.set_estimate(0.5f);
        output.set_estimates({{0, 29}, {0, 22}});

        if (get_target().has_gpu_feature()) {
            curve.compute_root();
            output.gpu_tile(x, y, xi, yi, 8, 4);
            for (int j = 1; j < depth; j++) {
                const int side = 8 >> j;
                plain[j].compute_root().gpu_tile(x, y, xi, yi, side, side);
                toned[j].compute_root().reorder(k, x, y).gpu_tile(x, y, xi, yi, side, side);
            }
            result[2].compute_root().gpu_tile(x, y, xi, yi, 2, 2);
            result[1].compute_at(output, x).gpu_threads(x, y);
        } else {
            for (int j = 0; j < depth; j++) {
                plain[j].compute_root();
                toned[j].compute_root();
                result[j].compute_root();
            }
        }
    }
};

HALIDE_REGISTER_GENERATOR(LocalLaplacian, local_laplacian)
