// Raises the local contrast of a 16-bit image: pyramids of several remapped copies, blended by brightness.
// edit: parallel(y, 32) => parallel(y, 16)
// tolerance: 1
#include "Halide.h"

using namespace Halide;

class LocalContrast : public Generator<LocalContrast> {
public:
    Input<Buffer<uint16_t, 2>> input{"input"};
    Output<Buffer<uint16_t, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), k("k");
        const int depth = 4, copies = 6;
        Func edged = BoundaryConditions::repeat_edge(input);
        Func curve("curve"), grey("grey");
        Expr offset = cast<float>(x) / 256;
        curve(x) = 0.3f * offset * exp(-offset * offset / 2);
        grey(x, y) = cast<float>(edged(x, y)) / 65535;
        auto shrink = [&](Func f) {
            Func tall, small;
            tall(x, y, _) = f(x, 2 * y - 1, _) + 3 * (f(x, 2 * y, _) + f(x, 2 * y + 1, _)) + f(x, 2 * y + 2, _);
            small(x, y, _) =
                (tall(2 * x - 1, y, _) + 3 * (tall(2 * x, y, _) + tall(2 * x + 1, y, _)) + tall(2 * x + 2, y, _)) / 64;
            return small;
        };
        auto grow = [&](Func f) {
            Func wide, large;
            wide(x, y, _) = lerp(f((x + 1) / 2, y, _), f((x - 1) / 2, y, _), (x % 2 * 2 + 1) / 4.0f);
            large(x, y, _) = lerp(wide(x, (y + 1) / 2, _), wide(x, (y - 1) / 2, _), (y % 2 * 2 + 1) / 4.0f);
            return large;
        };
        Func mapped[depth], guide[depth], blended[depth];
        Expr entry = clamp(cast<int>(grey(x, y) * (copies - 1) * 256), 0, (copies - 1) * 256);
        mapped[0](x, y, k) = grey(x, y) + curve(entry - 256 * k);
        guide[0](x, y) = grey(x, y);
        for (int j = 1; j < depth; j++) {
            mapped[j](x, y, k) = shrink(mapped[j - 1])(x, y, k);
            guide[j](x, y) = shrink(guide[j - 1])(x, y);
        }
        for (int j = depth - 1; j >= 0; j--) {
            Func band;
            band(x, y, k) = j == depth - 1 ? mapped[j](x, y, k) : mapped[j](x, y, k) - grow(mapped[j + 1])(x, y, k);
            Expr level = guide[j](x, y) * (copies - 1);
            Expr below = clamp(cast<int>(level), 0, copies - 2);
            Expr detail = lerp(band(x, y, below), band(x, y, below + 1), level - below);
            blended[j](x, y) = j == depth - 1 ? detail : detail + grow(blended[j + 1])(x, y);
        }
        output(x, y) = cast<uint16_t>(clamp(blended[0](x, y), 0.0f, 1.0f) * 65535);

        input.set_estimates({{0, 640}, {0, 480}});
        output.set_estimates({{0, 640}, {0, 480}});

        const int lanes = natural_vector_size<float>();
        curve.compute_root();
        grey.compute_root().parallel(y, 16).vectorize(x, lanes);
        output.parallel(y, 32).vectorize(x, lanes);
        for (int j = 1; j < depth; j++) {
            guide[j].compute_root().parallel(y, 8).vectorize(x, lanes);
            mapped[j].compute_root().reorder_storage(x, k, y).reorder(k, y).parallel(y, 8).vectorize(x, lanes);
            blended[j].compute_root().parallel(y, 8).vectorize(x, lanes);
        }
    }
};

HALIDE_REGISTER_GENERATOR(LocalContrast, local_contrast)
