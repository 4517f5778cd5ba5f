// Folding, facts, proofs, trends and intervals, each held against plain evaluation of random expressions.

#include "engine/ir/evaluate.h"
#include "engine/ir/fold.h"
#include "engine/ir/interval.h"
#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/print.h"
#include "engine/ir/prove.h"
#include "engine/ir/rewrite.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>

namespace lw {
namespace {

constexpr int rounds = 1500;

/// A free variable, a loop with a constant range, a loop whose range depends on both, and a let.
class RandomAlgebra {
public:
    explicit RandomAlgebra(int seed) : random_(seed) {
        free = ir.add({.name = "n", .role = VarRole::Scalar});
        outer = ir.add({.name = "i", .role = VarRole::Loop, .range = {ir.index(0), ir.index(7)}});
        const Expr start = ir.var(free) + ir.var(outer) * 4;
        inner = ir.add({.name = "j", .role = VarRole::Loop, .range = {start, start + 3}});
        named = ir.define("k", VarRole::Coordinate, simplify(integer(2)));
    }

    int pick(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }

    /// As written, so that nothing is folded yet.
    Expr integer(int depth) {
        if (depth == 0) {
            const VarId vars[] = {free, outer, inner, named ? named : outer};
            return pick(0, 3) == 0 ? ir.index(pick(-9, 9)) : ir.var(vars[pick(0, 3)]);
        }
        const Expr a = integer(depth - 1);
        switch (pick(0, 12)) {
        case 11:
            return node(Op::Div, a->type, {node(Op::Mul, a->type, {a, ir.index(pick(2, 6))}), ir.index(pick(2, 8))});
        case 0:
            return node(Op::Mul, a->type, {a, ir.index(pick(-4, 8))});
        case 1:
        case 2:
            return node(pick(0, 1) ? Op::Div : Op::Mod, a->type, {a, pick(0, 4) ? ir.index(pick(-4, 8)) : integer(0)});
        case 3:
            return node(Op::Select, a->type, {condition(depth - 1), a, integer(depth - 1)});
        case 4:
            return node(Op::Cast, a->type, {narrow(a, integer(depth - 1))});
        case 5:
            return node(Op::ShiftRight, a->type, {a, ir.index(pick(0, 3))});
        default:
            constexpr Op ops[] = {Op::Add, Op::Add, Op::Sub, Op::Min, Op::Max};
            return node(ops[pick(0, 4)], a->type, {a, integer(pick(0, depth - 1))});
        }
    }

    Expr condition(int depth) {
        constexpr Op ops[] = {Op::Less, Op::LessEqual, Op::Equal, Op::NotEqual};
        const Expr left = integer(depth);
        const Expr right = pick(0, 3) == 0 ? node(Op::Add, left->type, {left, integer(0)}) : integer(depth);
        const Expr first = node(ops[pick(0, 3)], Type::boolean(), {left, right});
        switch (pick(0, 5)) {
        case 0:
            return node(pick(0, 1) ? Op::And : Op::Or, first->type, {first, condition(0)});
        case 1:
            return node(Op::Not, first->type, {condition(0)});
        default:
            return first;
        }
    }

    /// Values that the variables can have together.
    Evaluator point(int n, int i, int offset) const {
        Evaluator values(ir);
        values.set(free, {Type::index(), n});
        values.set(outer, {Type::index(), i});
        values.set(inner, {Type::index(), n + 4 * i + offset});
        return values;
    }
    Evaluator any_point() { return point(pick(-300, 300) / pick(1, 30), pick(0, 7), pick(0, 3)); }

    Ir ir;
    VarId free, outer, inner, named;

private:
    Expr node(Op op, Type type, const std::vector<Expr>& args) { return ir.written({}, op, type, args); }

    /// Arithmetic in a type that wraps.
    Expr narrow(Expr a, Expr b) {
        const Type types[] = {Type::unsigned_int(8), Type::signed_int(8), Type::unsigned_int(16), Type::signed_int(16)};
        constexpr Op ops[] = {Op::Add, Op::Sub,    Op::Mul,   Op::Div,    Op::Mod,       Op::Min,
                              Op::Max, Op::BitAnd, Op::BitOr, Op::BitXor, Op::ShiftLeft, Op::ShiftRight};
        const Type type = types[pick(0, 3)];
        const Expr result = node(ops[pick(0, 11)], type, {node(Op::Cast, type, {a}), node(Op::Cast, type, {b})});
        return pick(0, 5) == 0 ? node(Op::Abs, Type::unsigned_int(type.bits), {result}) : result;
    }

    std::mt19937 random_;
};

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

TEST(Algebra, EveryRuleIsReachedByTheseExpressions) {
    // The rules for floats and for ramps have tests of their own.
    std::set<std::string_view> reached = {"divide-by-reciprocal", "ramp-arithmetic", "ramp-division", "flat-ramp",
                                          "needless-cast"};
    for (int seed = 0; seed < rounds; seed++) {
        RandomAlgebra algebra(seed);
        for_each_node(algebra.integer(algebra.pick(1, 4)), [&](Expr e) {
            std::vector<Expr> args(e->args.size());
            std::ranges::transform(e->args, args.begin(), simplify);
            const ExprNode node{.ir = &algebra.ir, .op = e->op, .type = e->type, .args = args};
            for (const FoldRule& rule : fold_rules()) {
                if (std::ranges::count(rule.ops, e->op) > 0 && rule.apply(node)) {
                    reached.insert(rule.name);
                    break;
                }
            }
        });
    }
    for (const FoldRule& rule : fold_rules()) {
        EXPECT_TRUE(reached.contains(rule.name)) << rule.name;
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
