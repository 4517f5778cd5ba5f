// Folding, facts, proofs, trends and intervals, each held against plain evaluation of random expressions.

#include "engine/ir/evaluate.h"
#include "engine/ir/interval.h"
#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/print.h"
#include "engine/ir/prove.h"
#include "engine/ir/rewrite.h"
#include "tests/unit/ir/random_algebra.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>

namespace lw {
namespace {

constexpr int rounds = 1500;

/// One lane of a vector expression, as a scalar one that is not folded.
Expr lane_of(Expr e, int lane) {
    Ir& ir = *e->ir;
    if (!e->type.is_vector() || e->op == Op::Broadcast) {
        return e->type.is_vector() ? e->args[0] : e;
    }
    if (e->op == Op::Ramp) {
        return e->args[0] + e->args[1] * lane;
    }
    std::vector<Expr> args;
    for (const Expr arg : e->args) {
        args.push_back(lane_of(arg, lane));
    }
    return ir.written({}, e->op, e->type.element(), args);
}

TEST(Algebra, FoldingKeepsValuesAndFactsAndProofsHold) {
    for (int seed = 0; seed < rounds; seed++) {
        RandomAlgebra algebra(seed);
        const Expr written = algebra.integer(algebra.pick(1, 4));
        const Expr folded = simplify(written);
        const Facts facts = folded->facts;
        const int64_t low = constant_low(folded).value_or(facts.low);
        const int64_t high = constant_high(folded).value_or(facts.high);
        const Expr expanded = expand_sums(folded);
        for (int trial = 0; trial < 12; trial++) {
            Evaluator at = algebra.any_point();
            const int64_t value = *at.integer(written);
            ASSERT_EQ(at.integer(folded), value) << to_string(written) << " became " << to_string(folded);
            ASSERT_EQ(at.integer(expanded), value) << to_string(folded);
            ASSERT_TRUE(std::max(low, facts.low) <= value && value <= std::min(high, facts.high)) << to_string(folded);
            ASSERT_EQ(facts.modulus == 0 ? value : euclidean_mod(value, facts.modulus), facts.remainder)
                << to_string(folded);
        }
    }
}

TEST(Algebra, FoldingKeepsEveryLaneOfAVector) {
    for (int seed = 0; seed < rounds; seed++) {
        RandomAlgebra algebra(seed);
        const VarId lane = algebra.ir.add({.name = "lane"});
        const Expr step =
            algebra.ir.var(algebra.outer) * algebra.pick(0, 8) + algebra.ir.var(lane) * algebra.pick(-2, 2);
        const Expr scalar = substitute(algebra.integer(algebra.pick(1, 3)), {{algebra.free, step}});
        const Expr vector = substitute(scalar, {{lane, ramp(algebra.ir.index(0), algebra.ir.index(1), 4)}});
        Evaluator at = algebra.any_point();
        for (int i = 0; i < 4; i++) {
            at.set(lane, {Type::index(), i});
            ASSERT_EQ(at.integer(lane_of(vector, i)), at.integer(scalar))
                << to_string(scalar) << " became " << to_string(vector);
        }
    }
}

TEST(Algebra, IntervalsHoldEveryValueAndTrendsHold) {
    for (int seed = 0; seed < rounds; seed++) {
        RandomAlgebra algebra(seed);
        const Expr e = simplify(algebra.integer(algebra.pick(1, 4)));
        const Interval interval = IntervalFinder({{algebra.inner, algebra.ir[algebra.inner].range}})(e);
        const Trend moves = trend(e, algebra.inner);
        ASSERT_TRUE(interval.bounded()) << to_string(e);
        const int n = algebra.pick(-150, 150);
        const int i = algebra.pick(0, 7);
        for (int offset = 0; offset < 4; offset++) {
            Evaluator at = algebra.point(n, i, offset);
            const int64_t value = *at.integer(e);
            ASSERT_LE(at.integer(interval.min), value) << to_string(e);
            ASSERT_GE(at.integer(interval.max), value) << to_string(e);
            const int64_t change = value - *algebra.point(n, i, std::max(offset - 1, 0)).integer(e);
            ASSERT_TRUE(change == 0 || moves == Trend::Unknown ||
                        moves == (change > 0 ? Trend::Rising : Trend::Falling))
                << to_string(e);
        }
    }
}

TEST(Algebra, RampsStayRampsWhereTheyCan) {
    Ir ir;
    const Expr x = ir.var(ir.add({.name = "x"}));
    const Expr lanes = ramp(x * 8, ir.index(1), 8);
    EXPECT_EQ(lanes * 2 + 1, ramp(x * 16 + 1, ir.index(2), 8));
    EXPECT_EQ(lanes - lanes, ir.constant(lanes->type, 0));
    EXPECT_EQ(lanes / 8, broadcast(x, 8));
    EXPECT_EQ((lanes % 32)->op, Op::Ramp);
    EXPECT_EQ(((lanes + 1) % 32)->op, Op::Mod);
}

TEST(Algebra, FloatsDivideByMultiplyingAndNeedlessCastsGo) {
    Ir ir;
    const Type type = Type::floating(32);
    const Expr v = ir.var(ir.add({.name = "v", .type = type}));
    EXPECT_EQ(v / 4, v * ir.constant(Scalar::from_double(type, 0.25)));
    EXPECT_EQ(cast(type, v), v);
}

TEST(Algebra, TheProverKeepsTrackOfTermsThatCancel) {
    Ir ir;
    const Expr last = ir.var(ir.add({.name = "last"}));
    const Expr tile = ir.var(ir.add({.name = "tile", .role = VarRole::Loop, .range = {ir.index(0), last / 8}}));
    const Expr base = ir.var(ir.define("base", VarRole::Coordinate, tile * 8));
    const Expr extent = min(base + 7, last) - base + 1;
    EXPECT_EQ(constant_high(extent), 8);
    EXPECT_EQ(constant_low(extent), 1);
    EXPECT_EQ(min(clamp(base - 1, ir.index(3), last), clamp(base + 1, ir.index(3), last)),
              clamp(base - 1, ir.index(3), last));
}

TEST(Scalars, MeanWhatTheyMeanInHalide) {
    const auto of = [](Op op, Type type, int64_t a, int64_t b) {
        return compute(op, type, std::array{Scalar::from_int(type, a), Scalar::from_int(type, b)}).to_double();
    };
    EXPECT_EQ(of(Op::Div, Type::index(), -7, 2), -4);
    EXPECT_EQ(of(Op::Div, Type::index(), -7, -2), 4);
    EXPECT_EQ(of(Op::Mod, Type::index(), -7, -2), 1);
    EXPECT_EQ(of(Op::Div, Type::index(), 5, 0), 0);
    EXPECT_EQ(of(Op::Mod, Type::unsigned_int(8), 5, 0), 0);
    EXPECT_EQ(of(Op::Add, Type::unsigned_int(8), 200, 100), 44);
    EXPECT_EQ(of(Op::ShiftLeft, Type::signed_int(16), -9, -1), -5);
    EXPECT_EQ(of(Op::Mod, Type::floating(32), 7, -2), -1);
    EXPECT_EQ(
        compute(Op::Round, Type::floating(32), std::array{Scalar::from_double(Type::floating(32), 2.5)}).to_double(),
        2);
}

} // namespace
} // namespace lw
