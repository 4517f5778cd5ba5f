// Rotates an 8-bit image with bilinear sampling.
// edit: xi, yi, 64, 16) => xi, yi, 64, 32)
// tolerance: 1
#include "Halide.h"

using namespace Halide;

class Warp : public Generator<Warp> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Input<float> angle{"angle", 0.3f};
    Output<Buffer<uint8_t, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), xi("xi"), yi("yi");
        Func edged = BoundaryConditions::repeat_edge(input);
        Expr u = cos(angle) * x - sin(angle) * y, v = sin(angle) * x + cos(angle) * y;
        Expr left = cast<int>(floor(u)), top = cast<int>(floor(v));
        auto at = [&](int dx, int dy) { return cast<float>(edged(left + dx, top + dy)); };
        Expr value = lerp(lerp(at(0, 0), at(1, 0), u - left), lerp(at(0, 1), at(1, 1), u - left), v - top);
        output(x, y) = cast<uint8_t>(value + 0.5f);

        input.set_estimates({{0, 800}, {0, 600}});
        output.set_estimates({{0, 800}, {0, 600}});
        angle.set_estimate(0.3f);

        output.tile(x, y, xi, yi, 64, 16).vectorize(xi, natural_vector_size<float>()).parallel(y);
    }
};

HALIDE_REGISTER_GENERATOR(Warp, warp)
