// Shrinks an 8-bit image by any factor with a windowed sinc.
// edit: xi, yi, 64, 8) => xi, yi, 64, 16)
#include "Halide.h"

using namespace Halide;

class Resize : public Generator<Resize> {
public:
    Input<Buffer<uint8_t, 3>> input{"input"};
    Input<float> factor{"factor", 1.6f, 1.0f, 4.0f};
    Output<Buffer<uint8_t, 3>> output{"output"};

    void generate() {
        Var x("x"), y("y"), c("c"), k("k"), xi("xi"), yi("yi");
        Func edged = BoundaryConditions::repeat_edge(input);
        Func raw("raw"), total("total"), weight("weight"), tall("tall"), small("small");
        auto first = [&](Expr at) { return cast<int>(ceil((at + 0.5f) * factor - 0.5f - 2 * factor)); };
        RDom r(0, cast<int>(ceil(4 * factor)));
        Expr angle = abs((first(x) + k - ((x + 0.5f) * factor - 0.5f)) / factor) * 3.14159265f + 1e-3f;
        raw(x, k) = select(angle < 6.2831853f, 2 * sin(angle) * sin(angle / 2) / (angle * angle), 0.0f);
        total(x) = sum(raw(x, r));
        weight(x, k) = raw(x, k) / total(x);
        tall(x, y, c) = sum(weight(y, r) * cast<float>(edged(x, first(y) + r, c)));
        small(x, y, c) = sum(weight(x, r) * tall(first(x) + r, y, c));
        output(x, y, c) = saturating_cast<uint8_t>(small(x, y, c) + 0.5f);

        input.set_estimates({{0, 1024}, {0, 768}, {0, 3}});
        output.set_estimates({{0, 640}, {0, 480}, {0, 3}});
        factor.set_estimate(1.6f);

        const int lanes = natural_vector_size<float>();
        raw.compute_root().vectorize(x, lanes);
        total.compute_root().vectorize(x, lanes);
        weight.compute_root().vectorize(x, lanes);
        output.tile(x, y, xi, yi, 64, 8).parallel(y).vectorize(xi, lanes);
        tall.compute_at(output, y).vectorize(x, lanes);
    }
};

HALIDE_REGISTER_GENERATOR(Resize, resize)
