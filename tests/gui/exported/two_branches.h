#pragma once

namespace lw {

/// The GPU branch makes a Func of its own first, so that every later id differs between the two.
constexpr const char* two_branches = R"(#include "Halide.h"
using namespace Halide;
struct Roots : Generator<Roots> {
    GeneratorParam<int> offset{"offset", 1};
    Input<Buffer<float, 2>> input{"input"};
    Output<Buffer<float, 2>> output{"output"};
    void generate() {
        Var x("x"), y("y"), xi("xi"), yi("yi");
        Func source = input;
        if (get_target().has_gpu_feature()) {
            Func staged("staged");
            staged(x, y) = input(x, y) + 777;
            staged.compute_root().gpu_tile(x, y, xi, yi, 8, 8);
            source = staged;
        }
        Func doubled("doubled");
        doubled(x, y) = source(x, y) * 1234 + int(offset);
        output(x, y) = sqrt(sqrt(sqrt(doubled(x, y))));
        doubled.compute_root();
        if (get_target().has_gpu_feature()) {
            doubled.gpu_tile(x, y, xi, yi, 8, 8);
            output.gpu_tile(x, y, xi, yi, 8, 8);
        }
        output.set_estimates({{0, 256}, {0, 128}});
    }
};
HALIDE_REGISTER_GENERATOR(Roots, roots)
)";

} // namespace lw
