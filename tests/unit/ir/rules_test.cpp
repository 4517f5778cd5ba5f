// Each folding rule, and each operator's rule for intervals, facts and trends, against brute force in every type.
// A rule that the random expressions never reach fails the test too.

#include "engine/ir/facts.h"
#include "engine/ir/fold.h"
#include "engine/ir/interval.h"
#include "engine/ir/print.h"
#include "engine/ir/prove.h"
#include "tests/unit/ir/random_algebra.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace lw {
namespace {

using Values = std::map<VarId, Scalar>;

bool signed_overflow(Op op, const Scalar& a, const Scalar& b, const Scalar& result) {
    const __int128 x = a.payload;
    const __int128 y = b.payload;
    switch (op) {
    case Op::Add:
        return x + y != result.payload;
    case Op::Sub:
        return x - y != result.payload;
    case Op::Mul:
        return x * y != result.payload;
    case Op::Div:
        return y == -1 && -x != result.payload;
    case Op::ShiftLeft:
    case Op::ShiftRight: {
        const __int128 left = op == Op::ShiftLeft ? y : -y;
        return left > 0 && (left > 62 || x * (__int128{1} << left) != result.payload);
    }
    case Op::Cast:
        // Narrowing wraps, but Halide trusts it not to when it works out bounds, and so do we.
        return a.type.is_integer() && a.to_double() != result.to_double();
    default:
        return false;
    }
}

/// One lane of an expression, or nothing where that is undefined or is not a finite number.
std::optional<Scalar> brute_value(Expr e, const Values& values, int lane = 0) {
    if (e->op == Op::Constant) {
        return e->scalar();
    }
    if (e->op == Op::Var) {
        const auto given = values.find(e->var());
        return given != values.end() ? given->second : brute_value((*e->ir)[e->var()].definition, values);
    }
    std::vector<Scalar> operands;
    for (const Expr arg : e->args) {
        const auto operand = brute_value(arg, values, lane);
        if (!operand) {
            return {};
        }
        operands.push_back(*operand);
    }
    if (e->op == Op::Broadcast) {
        return operands[0];
    }
    if (e->op == Op::Linear || e->op == Op::Ramp) {
        __int128 sum = e->op == Op::Ramp ? operands[0].payload + operands[1].payload * lane : e->payload;
        for (size_t i = 0; i < e->coefficients.size(); i++) {
            sum += static_cast<__int128>(operands[i].payload) * e->coefficients[i];
        }
        const auto narrow = static_cast<int32_t>(sum);
        return narrow == sum ? std::optional(Scalar{Type::index(), narrow}) : std::nullopt;
    }
    const Scalar result = compute(e->op, e->type.element(), operands);
    if (e->op == Op::Mod && e->type.is_float() && std::abs(operands[0].to_double() / operands[1].to_double()) > 1e4) {
        // So few of the remainder's digits are left that it may leave its range, as it may in Halide.
        return {};
    }
    const bool may_overflow = result.type.is_int() && !result.type.wraps();
    const bool overflows = may_overflow && signed_overflow(e->op, operands.front(), operands.back(), result);
    return overflows || !std::isfinite(result.to_double()) ? std::nullopt : std::optional(result);
}

/// Floats may be a little off, since folding may round differently.
bool is_at_most(const Scalar& a, const Scalar& b) {
    if (a.type.is_float()) {
        return a.to_double() <= b.to_double() + 1e-5 * std::abs(b.to_double());
    }
    return compute(Op::LessEqual, Type::boolean(), std::array{a, b}).payload != 0;
}

/// Expressions in one type and those it is cast to, over two variables with a few values each and one that is fixed.
/// Values crowd at zero and at the ends of a type that wraps.
class TypedAlgebra {
public:
    explicit TypedAlgebra(int seed) : random_(seed), type_(any_type()) {
        for (const char* name : {"a", "b", "c"}) {
            std::vector<Scalar> run = neighbours(name[0] == 'c' ? 1 : 4);
            const Interval ends{ir.constant(run.front()), ir.constant(run.back())};
            vars.push_back(ir.add({.name = name, .type = type_, .range = pick(0, 1) ? ends : Interval{}}));
            runs_.push_back(std::move(run));
            if (name[0] != 'c') {
                scope[vars.back()] = ends;
            }
        }
    }

    Expr expression() { return of_type(pick(0, 3) ? type_ : any_type(), pick(1, 3)); }

    /// Every setting of the variables, with the first running fastest.
    std::vector<Values> all_points() const {
        std::vector<Values> points;
        for (const Scalar& b : runs_[1]) {
            for (const Scalar& a : runs_[0]) {
                points.push_back({{vars[0], a}, {vars[1], b}, {vars[2], runs_[2][0]}});
            }
        }
        return points;
    }

    Ir ir;
    std::vector<VarId> vars;
    IntervalFinder::Scope scope;

private:
    int pick(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }

    Type any_type() {
        const int bits = 8 << pick(0, 3);
        const Type types[] = {Type::index(), Type::signed_int(bits), Type::unsigned_int(bits),
                              Type::floating(std::max(bits, 32))};
        return types[pick(0, 3)];
    }

    std::vector<Scalar> neighbours(int count) {
        const int64_t near_zero = pick(type_.is_uint() ? 0 : -6, 6);
        const int64_t starts[] = {near_zero,
                                  near_zero,
                                  near_zero,
                                  pick(0, 120),
                                  Scalar::lowest(type_).payload,
                                  Scalar::highest(type_).payload - count + 1};
        const int64_t first = starts[pick(0, type_.wraps() ? 5 : 3)];
        std::vector<Scalar> run;
        run.reserve(count);
        for (int i = 0; i < count; i++) {
            run.push_back(type_.is_float() ? Scalar::from_double(type_, static_cast<double>(first + i) * 0.75)
                                           : Scalar::from_int(type_, first + i));
        }
        return run;
    }

    Expr node(Op op, Type type, std::initializer_list<Expr> args) { return ir.written({}, op, type, args); }

    Expr condition(int depth) {
        const auto op =
            static_cast<Op>(pick(static_cast<int>(Op::Equal), static_cast<int>(depth > 0 ? Op::Not : Op::LessEqual)));
        if (op == Op::Not) {
            return node(op, Type::boolean(), {condition(depth - 1)});
        }
        return op > Op::LessEqual ? node(op, Type::boolean(), {condition(depth - 1), condition(0)})
                                  : node(op, Type::boolean(), {of_type(type_, depth), of_type(type_, 0)});
    }

    Expr leaf(Type type) {
        if (pick(0, 2) == 0) {
            return ir.constant(type, pick(-3, 8));
        }
        const Expr var = ir.var(vars[pick(0, 4) / 2]);
        return type == type_ ? var : node(Op::Cast, type, {var});
    }

    Op operator_for(Type type) {
        const auto between = [&](Op first, Op last) {
            return static_cast<Op>(pick(static_cast<int>(first), static_cast<int>(last)));
        };
        const Op any[] = {Op::Cast, Op::Cast, Op::Select, Op::Abs, Op::AbsDiff, Op::Likely, Op::Reinterpret};
        const int kind = pick(0, 9);
        if (kind < 7) {
            return kind < 5 ? between(Op::Add, Op::Max) : any[pick(0, 6)];
        }
        return type.is_float() ? between(Op::Floor, Op::Tanh) : between(Op::BitAnd, Op::TrailingZeros);
    }

    Expr of_type(Type type, int depth) {
        if (depth == 0) {
            return leaf(type);
        }
        const Op op = operator_for(type);
        if (op == Op::Cast || op == Op::Reinterpret) {
            const Type from = op == Op::Cast ? any_type() : type.is_float() ? type : Type::signed_int(type.bits);
            return node(op, type, {op == Op::Cast && pick(0, 7) == 0 ? condition(0) : of_type(from, depth - 1)});
        }
        const Expr a = of_type(type, depth - 1);
        const Expr b = of_type(type, pick(0, depth - 1));
        if (op == Op::Select) {
            return node(op, type, {condition(depth - 1), a, b});
        }
        if (op == Op::Abs || op == Op::AbsDiff) {
            const Type size = type.is_float() ? type : Type::unsigned_int(type.bits);
            const Expr result = op == Op::Abs ? node(op, size, {a}) : node(op, size, {a, b});
            return size == type ? result : node(Op::Cast, type, {result});
        }
        const bool takes_two = (op <= Op::ShiftRight && op != Op::BitNot) || op == Op::Pow || op == Op::Atan2;
        return takes_two ? node(op, type, {a, b}) : node(op, type, {a});
    }

    std::mt19937 random_;
    Type type_;
    std::vector<std::vector<Scalar>> runs_;
};

int typed_rounds() {
    const char* more = std::getenv("LOOPWRIGHT_ROUNDS");
    return more ? std::stoi(more) : 4000;
}

/// Tries the rules on each node of expressions, and checks what the first that applies gives.
class RuleJudge {
public:
    void judge(Expr written, const std::vector<Values>& points) {
        for_each_node(written, [&](Expr e) {
            std::vector<Expr> args(e->args.size());
            std::ranges::transform(e->args, args.begin(), simplify);
            const ExprNode node{.ir = e->ir, .op = e->op, .type = e->type, .args = args};
            for (const FoldRule& rule : fold_rules()) {
                if (const Expr result = std::ranges::count(rule.ops, e->op) > 0 ? rule.apply(node) : Expr()) {
                    compare(rule.name, e->ir->written({}, e->op, e->type, args), result, points);
                    break;
                }
            }
        });
    }

    std::set<std::string_view> checked;

private:
    void compare(std::string_view rule, Expr before, Expr after, const std::vector<Values>& points) {
        ASSERT_EQ(before->type, after->type) << rule;
        for (const Values& point : points) {
            for (int lane = 0; lane < before->type.lanes; lane++) {
                const auto wanted = brute_value(before, point, lane);
                const auto got = brute_value(after, point, lane);
                if (wanted && got) {
                    checked.insert(rule);
                    ASSERT_TRUE(is_at_most(*wanted, *got) && is_at_most(*got, *wanted))
                        << rule << " makes " << to_string(after) << " of " << to_string(before);
                }
            }
        }
    }
};

/// Arithmetic on ramps, as written.
Expr vector_expression(RandomAlgebra& algebra, int depth) {
    Ir& ir = algebra.ir;
    const Type type = Type::index().with_lanes(4);
    const auto constant = [&](int low, int high) {
        return ir.written({}, Op::Broadcast, type, std::array{ir.index(algebra.pick(low, high))});
    };
    if (depth == 0) {
        const Expr base = ir.var(algebra.pick(0, 1) ? algebra.outer : algebra.free);
        return ir.written({}, Op::Ramp, type, std::array{base * algebra.pick(0, 8), ir.index(algebra.pick(-2, 2))});
    }
    const Op ops[] = {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Mod, Op::Min, Op::Max};
    const Op op = ops[algebra.pick(0, 6)];
    return ir.written({}, op, type,
                      std::array{vector_expression(algebra, depth - 1),
                                 algebra.pick(0, 2) == 0 ? vector_expression(algebra, 0) : constant(-4, 8)});
}

TEST(Rules, EachFoldingRuleIsReachedAndKeepsValues) {
    RuleJudge judge;
    for (int seed = 0; seed < typed_rounds() && !HasFailure(); seed++) {
        TypedAlgebra typed(seed);
        judge.judge(typed.expression(), typed.all_points());
    }
    for (int seed = 0; seed < typed_rounds() / 4 && !HasFailure(); seed++) {
        RandomAlgebra algebra(seed);
        std::vector<Values> points;
        for (int i = 0; i < 8; i++) {
            const int n = algebra.pick(-40, 40);
            points.push_back({{algebra.free, {Type::index(), n}},
                              {algebra.outer, {Type::index(), i}},
                              {algebra.inner, {Type::index(), n + 4 * i + algebra.pick(0, 3)}}});
        }
        judge.judge(algebra.integer(algebra.pick(1, 4)), points);
        judge.judge(vector_expression(algebra, 2), points);
    }
    for (const FoldRule& rule : fold_rules()) {
        EXPECT_TRUE(judge.checked.contains(rule.name)) << rule.name << " is never reached";
    }
}

/// Calls `check` with each node of many folded expressions that depends on a variable.
void for_each_typed_node(const std::function<void(TypedAlgebra&, Expr)>& check) {
    for (int seed = 0; seed < typed_rounds() && !testing::Test::HasFailure(); seed++) {
        TypedAlgebra algebra(seed);
        std::string setting;
        const Values first = algebra.all_points().front();
        for (const auto& [var, value] : first) {
            setting += fmt::format(" {} = {}", algebra.ir[var].name, to_string(algebra.ir.constant(value)));
        }
        SCOPED_TRACE("from" + setting);
        for_each_node(simplify(algebra.expression()), [&](Expr e) {
            if (!e->args.empty()) {
                check(algebra, e);
            }
        });
    }
}

/// Also fails if an operator has gained a rule, so that the list is kept whole.
void expect_rules_for(const std::set<Op>& reached, const std::set<Op>& listed) {
    for (int code = 0; code <= static_cast<int>(Op::Likely) && !testing::Test::HasFatalFailure(); code++) {
        const auto op = static_cast<Op>(code);
        EXPECT_EQ(reached.contains(op), listed.contains(op)) << "operator " << code << ", " << spelling(op);
    }
}

TEST(Rules, EachIntervalRuleIsReachedAndHoldsEveryValue) {
    std::set<Op> reached;
    const auto check = [&](TypedAlgebra& algebra, Expr e) {
        const Interval interval = IntervalFinder(algebra.scope)(e);
        // An end that only repeats the node's facts says nothing of the rule.
        const auto is_news = [&](Expr end, int64_t fact) { return end && as_int(end) != fact; };
        const auto varies = [&](Expr arg) {
            const Interval ends = IntervalFinder(algebra.scope)(arg);
            return ends.min != ends.max;
        };
        for (const Values& point : algebra.all_points()) {
            const auto value = brute_value(e, point);
            const auto low = value && interval.min ? brute_value(interval.min, point) : std::nullopt;
            const auto high = value && interval.max ? brute_value(interval.max, point) : std::nullopt;
            ASSERT_TRUE(!low || is_at_most(*low, *value)) << to_string(e) << " is below " << to_string(interval.min);
            ASSERT_TRUE(!high || is_at_most(*value, *high)) << to_string(e) << " is above " << to_string(interval.max);
        }
        if ((is_news(interval.min, e->facts.low) || is_news(interval.max, e->facts.high)) &&
            std::ranges::any_of(e->args, varies)) {
            reached.insert(e->op);
        }
    };
    for_each_typed_node(check);
    // Random expressions seldom negate or join conditions that the ranges leave open.
    for (int seed = 0; seed < 50; seed++) {
        TypedAlgebra algebra(seed);
        const Expr first = less(algebra.ir.var(algebra.vars[0]), algebra.ir.var(algebra.vars[2]));
        const Expr second = less(algebra.ir.var(algebra.vars[2]), algebra.ir.var(algebra.vars[1]));
        check(algebra, negation(first));
        check(algebra, both(first, second));
        check(algebra, binary(Op::Or, first, second));
    }
    using enum Op;
    expect_rules_for(reached, {Not,   Cast,      Linear, Add,       Sub,        Mul,    Div,         Mod,    Min,
                               Max,   Select,    BitAnd, ShiftLeft, ShiftRight, Abs,    Floor,       Ceil,   Round,
                               Trunc, Sqrt,      Exp,    Log,       Asinh,      Likely, Reinterpret, Equal,  NotEqual,
                               Less,  LessEqual, And,    Or,        BitOr,      BitXor, BitNot,      AbsDiff});
}

bool agrees_with(const Facts& facts, const Scalar& value) {
    if (value.type.is_uint() && value.payload < 0) {
        return facts.high == Facts::no_high;
    }
    const int64_t remainder = facts.modulus == 0 ? value.payload : euclidean_mod(value.payload, facts.modulus);
    return facts.low <= value.payload && value.payload <= facts.high && remainder == facts.remainder;
}

TEST(Rules, EachRuleForFactsIsReachedAndTheyAndProofsHold) {
    std::set<Op> reached;
    for_each_typed_node([&](TypedAlgebra& algebra, Expr e) {
        if (e->type.is_float()) {
            return;
        }
        const Facts plain = facts_of_type(e->type);
        if (e->facts.low > plain.low || e->facts.high < plain.high || e->facts.modulus != 1) {
            reached.insert(e->op);
        }
        Facts proved;
        if (e->type == Type::index()) {
            proved = {constant_low(e).value_or(Facts::no_low), constant_high(e).value_or(Facts::no_high)};
        }
        for (const Values& point : algebra.all_points()) {
            if (const auto value = brute_value(e, point)) {
                ASSERT_TRUE(agrees_with(e->facts, *value)) << to_string(e) << " can be " << value->payload;
                ASSERT_TRUE(agrees_with(proved, *value)) << to_string(e) << " can be " << value->payload;
            }
        }
    });
    using enum Op;
    expect_rules_for(reached, {Cast,       Linear, Add,     Sub,      Mul,          Div,           Mod,
                               Min,        Max,    Select,  BitAnd,   BitOr,        BitXor,        ShiftLeft,
                               ShiftRight, Abs,    AbsDiff, Popcount, LeadingZeros, TrailingZeros, Likely});
}

TEST(Rules, EachTrendRuleIsReachedAndHolds) {
    std::set<Op> reached;
    const auto check = [&](TypedAlgebra& algebra, Expr e) {
        const VarId var = algebra.vars[0];
        const Trend moves = trend(e, var);
        if (moves == Trend::Rising || moves == Trend::Falling) {
            // Whatever is made of a remainder is followed through its period, which counts as the rule for `%`.
            Op rule = e->op;
            Dependence depends(var);
            for_each_node(e, [&](Expr node) { rule = node->op == Op::Mod && depends(node) ? Op::Mod : rule; });
            reached.insert(rule);
        }
        const std::vector<Values> points = algebra.all_points();
        for (size_t i = 1; i < points.size() && moves != Trend::Unknown; i++) {
            const auto before = brute_value(e, points[i - 1]);
            const auto after = brute_value(e, points[i]);
            if (before && after && is_at_most(points[i - 1].at(var), points[i].at(var))) {
                ASSERT_TRUE(moves == Trend::Falling || is_at_most(*before, *after)) << to_string(e) << " falls";
                ASSERT_TRUE(moves == Trend::Rising || is_at_most(*after, *before)) << to_string(e) << " rises";
            }
        }
    };
    for_each_typed_node(check);
    // Random expressions are seldom steady in spite of a remainder.
    for (int seed = 0; seed < 200; seed++) {
        TypedAlgebra algebra(seed);
        if (const Expr a = algebra.ir.var(algebra.vars[0]) + seed % 3; a->type == Type::index()) {
            const Expr zigzag = a / 2 * (seed % 5 - 2) + a % 2 * (seed % 7 - 3);
            for (const Expr e : {zigzag, min(zigzag, a / 2), max(zigzag, a / 2)}) {
                check(algebra, e);
            }
        }
    }
    using enum Op;
    expect_rules_for(reached, {Cast, Linear, Add, Sub, Mul, Div, Mod, Min, Max, Select, Floor, Ceil, Round, Trunc});
}

} // namespace
} // namespace lw
