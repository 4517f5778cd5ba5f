// Tone mapping with logarithms, powers and a table, in short rows whose storage comes from the heap.
// edit: parallel(y, 64) => parallel(y, 32)
// tolerance: 1
#include "Halide.h"

using namespace Halide;

class ToneCurves : public Generator<ToneCurves> {
public:
    Input<Buffer<float, 2>> input{"input"};
    Output<Buffer<uint8_t, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y");
        Func table("table"), logarithm("logarithm"), base("base");
        table(x) = cast<uint8_t>(255 * pow(x / 1023.0f, 1 / 2.2f));
        logarithm(x, y) = log(input(x, y) + 0.01f);
        base(x, y) = (logarithm(x, y) + logarithm(x + 1, y) + logarithm(x + 2, y)) / 3;
        Expr mapped = pow(exp(logarithm(x + 1, y) - 0.6f * base(x, y)), 0.8f);
        output(x, y) = table(clamp(cast<int>(mapped / (1 + mapped) * 1023), 0, 1023));

        input.set_estimates({{0, 130}, {0, 4096}});
        output.set_estimates({{0, 128}, {0, 4096}});

        const int lanes = natural_vector_size<float>();
        table.compute_root().vectorize(x, lanes);
        logarithm.compute_at(output, y).vectorize(x, lanes);
        base.compute_at(output, y).vectorize(x, lanes);
        output.vectorize(x, lanes).parallel(y, 64);
    }
};

HALIDE_REGISTER_GENERATOR(ToneCurves, tone_curves)
