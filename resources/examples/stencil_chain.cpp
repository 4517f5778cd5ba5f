// Twenty explicit time steps of heat diffusion on a grid, each a nine-point stencil of the step before.
#include "Halide.h"

#include <string>
#include <vector>

using namespace Halide;

class StencilChain : public Generator<StencilChain> {
public:
    GeneratorParam<int> step_count{"step_count", 20};

    Input<Buffer<float, 2>> input{"input"};
    Input<float> rate{"rate", 0.1f, 0.0f, 0.3f};
    Output<Buffer<float, 2>> output{"output"};

    void generate() {
        start(x, y) = BoundaryConditions::repeat_edge(input)(x, y);

        // The isotropic Laplacian weighs sides four times as much as corners.
        Expr corner_weight = rate / 6;
        Expr side_weight = 4 * corner_weight;
        Expr centre_weight = 1 - 20 * corner_weight;

        Func before = start;
        for (int i = 1; i <= step_count; i++) {
            Expr sides = (before(x - 1, y) + before(x + 1, y)) + (before(x, y - 1) + before(x, y + 1));
            Expr corners = (before(x - 1, y - 1) + before(x + 1, y - 1)) + (before(x - 1, y + 1) + before(x + 1, y + 1));

            Func after("step_" + std::to_string(i));
            after(x, y) = centre_weight * before(x, y) + side_weight * sides + corner_weight * corners;
            steps.push_back(after);
            before = after;
        }

        // The last step is inlined into the output, which takes its place in the schedule.
        output(x, y) = before(x, y);
        steps.back() = output;

        input.set_estimates({{0, 1920}, {0, 1080}});
        rate.set_estimate(0.1f);
        output.set_estimates({{0, 1920}, {0, 1080}});
    }

    void schedule() {
        Var xo("xo"), xi("xi"), yo("yo"), yi("yi");
        const int count = static_cast<int>(steps.size());

        // Only the last step of a group goes to memory. Longer groups save traffic but recompute a wider halo.
        if (get_target().has_gpu_feature()) {
            const int group = 2;
            for (int begin = 0; begin < count; begin += group) {
                const int end = std::min(begin + group, count);
                Func last = steps[end - 1];
                last.compute_root().gpu_tile(x, y, xo, yo, xi, yi, 14, 14);
                for (int i = begin; i < end - 1; i++) {
                    steps[i].compute_at(last, xo).gpu_threads(x, y);
                }
            }
        } else {
            const int group = 5;
            const int lanes = natural_vector_size<float>();
            for (int begin = 0; begin < count; begin += group) {
                const int end = std::min(begin + group, count);
                Func last = steps[end - 1];
                last.compute_root().tile(x, y, xo, yo, xi, yi, 256, 96).parallel(yo).vectorize(xi, lanes);
                for (int i = begin; i < end - 1; i++) {
                    steps[i].store_at(last, xo).compute_at(last, yi).vectorize(x, lanes);
                }
            }

            // Copying the input keeps the clamps of the boundary condition out of the first stencil.
            Func first = steps[std::min(group, count) - 1];
            start.store_at(first, xo).compute_at(first, yi).vectorize(x, lanes);
        }
    }

private:
    Var x{"x"}, y{"y"};
    Func start{"start"};
    std::vector<Func> steps;
};

HALIDE_REGISTER_GENERATOR(StencilChain, stencil_chain)
