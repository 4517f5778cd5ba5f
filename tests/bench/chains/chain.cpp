// A chain of stages, each made from the one before, to see how lowering grows with a pipeline's length.
#include "Halide.h"

#include <string>
#include <vector>

using namespace Halide;

class Chain : public Generator<Chain> {
public:
    GeneratorParam<int> stages{"stages", 32};
    // One of root, tiled, sliding and inlined.
    GeneratorParam<std::string> kind{"kind", "root"};

    Input<Buffer<float, 2>> input{"input"};
    Output<Buffer<float, 2>> output{"output"};

    void generate() {
        Func before = BoundaryConditions::repeat_edge(input);
        for (int i = 1; i <= stages; i++) {
            Func after("stage_" + std::to_string(i));
            // Each stage has a constant of its own, so that no two are equal.
            const float weight = 1.0f / (4 + i);
            if (kind.value() == "inlined") {
                after(x, y) = max(before(x, y) * weight, 0.25f - before(x, y)) + 0.5f;
            } else {
                Expr around = before(x - 1, y) + before(x + 1, y) + before(x, y - 1) + before(x, y + 1);
                after(x, y) = (1 - 4 * weight) * before(x, y) + weight * around;
            }
            links.push_back(after);
            before = after;
        }
        output(x, y) = before(x, y);
        links.pop_back();

        input.set_estimates({{0, 64}, {0, 64}});
        output.set_estimates({{0, 64}, {0, 64}});
    }

    void schedule() {
        Var xo("xo"), xi("xi"), yo("yo"), yi("yi");
        const int lanes = natural_vector_size<float>();
        output.tile(x, y, xo, yo, xi, yi, 64, 32).parallel(yo).vectorize(xi, lanes);
        for (Func link : links) {
            if (kind.value() == "root") {
                link.compute_root().parallel(y, 8).vectorize(x, lanes);
            } else if (kind.value() == "tiled") {
                link.compute_at(output, xo).vectorize(x, lanes);
            } else if (kind.value() == "sliding") {
                link.store_at(output, xo).compute_at(output, yi).vectorize(x, lanes);
            }
        }
    }

private:
    Var x{"x"}, y{"y"};
    std::vector<Func> links;
};

HALIDE_REGISTER_GENERATOR(Chain, chain)
