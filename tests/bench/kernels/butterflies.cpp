// A Fourier transform of 256 complex points in each row, in eight passes over Tuples.
// edit: parallel(y, 8) => parallel(y, 16)
#include "Halide.h"

using namespace Halide;

class Butterflies : public Generator<Butterflies> {
public:
    Input<Buffer<float, 2>> input{"input"};
    Output<Buffer<float, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), xo("xo"), xi("xi");
        const int points = 256;
        Func turn("turn"), loaded("loaded");
        Expr angle = x * (-6.28318531f / points);
        turn(x) = {cos(angle), sin(angle)};
        loaded(x, y) = {input(2 * x, y), input(2 * x + 1, y)};
        std::vector<Func> passes{loaded};
        for (int span = points / 2; span >= 1; span /= 2) {
            Func last = passes.back(), next;
            Expr pair = x / 2;
            Tuple a = last(pair, y), b = last(pair + points / 2, y), w = turn(pair / (128 / span) * (128 / span));
            Expr re = a[0] - b[0], im = a[1] - b[1];
            next(x, y) = {select(x % 2 == 0, a[0] + b[0], re * w[0] - im * w[1]),
                          select(x % 2 == 0, a[1] + b[1], re * w[1] + im * w[0])};
            passes.push_back(next);
        }
        Tuple result = passes.back()(x, y);
        output(x, y) = sqrt(result[0] * result[0] + result[1] * result[1]);

        input.set_estimates({{0, 512}, {0, 1024}});
        output.set_estimates({{0, 256}, {0, 1024}});

        const int lanes = natural_vector_size<float>();
        turn.compute_root();
        output.bound(x, 0, points).vectorize(x, lanes);
        for (Func pass : passes) {
            pass.compute_at(output, y).split(x, xo, xi, 2).unroll(xi).vectorize(xo, lanes);
        }
        output.parallel(y, 8);
    }
};

HALIDE_REGISTER_GENERATOR(Butterflies, butterflies)
