// Tuples in select, mux and boundary conditions, reductions into a given Func, and stores to several points at once.
#include "Halide.h"

using namespace Halide;

class TupleForms : public Generator<TupleForms> {
public:
    Input<Buffer<uint8_t, 2>> input{"input"};
    Output<Buffer<int32_t, 3>> output{"output"};

    void generate() {
        Var x("x"), y("y"), c("c");
        Func pair({Int(32), UInt(8)}, 2, "pair");
        Func chosen("chosen"), best("best"), totals("totals"), sorted("sorted");

        pair(x, y) = {x - y, input(x, y)};
        Func padded = BoundaryConditions::constant_exterior(pair, {-7, 9}, 1, 6, 0, 5);
        Func mirrored = BoundaryConditions::mirror_image(pair, {{2, 4}, {1, 3}});

        Tuple first = select(x < 3, padded(x, y), y < 2, Tuple(mirrored(x, y)), Tuple(y, cast<uint8_t>(x)));
        Tuple second = select(Tuple(x % 2 == 0, y % 2 == 0), first, padded(y, x));
        second[0] += 100;
        chosen(x, y) = mux(x % 3, {first, second, Tuple(mirrored(-x, y))});

        RDom disc(-2, 5, -2, 5);
        disc.where(disc.x * disc.x + disc.y * disc.y <= 4);
        Tuple brightest = argmax(disc, padded(x + disc.x, y + disc.y)[1] / 64, best);

        RDom r(0, 4);
        totals(x, y) *= {r + 1, cast<int16_t>(x - r)};
        totals(x, y)[1] = totals(x, y)[1] + cast<int16_t>(totals(x, y)[0]);

        RDom step(0, 8);
        sorted(x, y) = input(x, y);
        Expr left = sorted(step, y), right = sorted(step + 1, y);
        sorted(step + scatter(0, 1), y) = gather(min(left, right), max(left, right));

        Func doubled = lambda(x, y, 2 * x + y);
        output(x, y, c) = mux(c, {chosen(x, y)[0], cast<int>(chosen(x, y)[1]), brightest[0] * 10 + brightest[1],
                                  cast<int>(totals(x, y)[1]), cast<int>(sorted(x, y)),
                                  cast<int>(saturating_sum(cast<int8_t>(input(r, y)) + cast<int8_t>(x))),
                                  doubled(y, x) + select(target_has_feature(Target::CUDA), 1000, 0)});

        input.set_estimates({{0, 9}, {0, 7}});
        output.set_estimates({{0, 9}, {0, 7}, {0, 7}});

        best.compute_at(output, y);
        sorted.compute_root();
    }
};

HALIDE_REGISTER_GENERATOR(TupleForms, tuple_forms)
