// Blends, brightens and scales 8-bit images with saturating, halving and rounding arithmetic.
// edit: parallel(y, 16) => parallel(y, 32)
#include "Halide.h"

using namespace Halide;

class FixedPoint : public Generator<FixedPoint> {
public:
    Input<Buffer<uint8_t, 3>> input{"input"};
    Output<Buffer<uint8_t, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y");
        Expr a = input(x, y, 0), b = input(x, y, 1), alpha = input(x, y, 2);
        Expr blend = lerp(a, b, alpha);
        Expr sharp = saturating_sub(saturating_add(blend, absd(a, b)), halving_add(a, alpha));
        Expr centred = (cast<int16_t>(rounding_halving_add(sharp, b)) - 128) << 7;
        Expr gained = rounding_mul_shift_right(centred, cast<int16_t>(23170), 15);
        Expr third = cast<int16_t>((cast<uint16_t>(a) + b + alpha) / 3);
        Expr shaded = cast<int16_t>((cast<int>(centred) * 9000) >> 16);
        output(x, y) = saturating_cast<uint8_t>(rounding_shift_right(saturating_add(gained, shaded), 6) + third);

        input.set_estimates({{0, 1280}, {0, 720}, {0, 3}});
        output.set_estimates({{0, 1280}, {0, 720}});

        output.vectorize(x, natural_vector_size<uint8_t>()).parallel(y, 16);
    }
};

HALIDE_REGISTER_GENERATOR(FixedPoint, fixed_point)
