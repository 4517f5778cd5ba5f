#include "engine/ir/interval.h"

#include "engine/ir/facts.h"
#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <array>

namespace lw {
namespace {

bool is_point(const Interval& interval) {
    return interval.min && interval.min == interval.max;
}

Interval reversed(const Interval& interval) {
    return {interval.max, interval.min};
}

/// Unbounded if either operand is.
Expr strictly(Op op, Expr a, Expr b) {
    return a && b ? binary(op, a, b) : Expr();
}

/// For the end at which one bounded operand is enough.
Expr leniently(Op op, Expr a, Expr b) {
    if (a && b) {
        return binary(op, a, b);
    }
    return a ? a : b;
}

Facts facts_of_interval(const Interval& interval) {
    return {interval.min ? interval.min->facts.low : Facts::no_low,
            interval.max ? interval.max->facts.high : Facts::no_high};
}

bool is_at_least(Expr e, int64_t least) {
    if (e && e->op == Op::Constant && e->type.is_float()) {
        return least > 0 ? e->scalar().to_double() > 0 : e->scalar().to_double() >= 0;
    }
    return e && e->facts.low >= least;
}

bool is_negative_constant(Expr e) {
    return e->op == Op::Constant && e->scalar().to_double() < 0;
}

/// For an operation that never falls as its first operand grows. The others are points.
Interval along_first(Expr e, std::span<const Interval> operands) {
    const auto at = [&](Expr end) {
        return end ? rebuild(e, std::span<const Expr>(std::array{end, operands.back().min}).first(e->args.size()))
                   : end;
    };
    return {at(operands[0].min), at(operands[0].max)};
}

Interval over_corners(Op op, const Interval& a, const Interval& b) {
    if (!a.bounded() || !b.bounded()) {
        return {};
    }
    Interval result;
    for (const Expr x : {a.min, a.max}) {
        for (const Expr y : {b.min, b.max}) {
            const Expr corner = binary(op, x, y);
            result = result.min ? unite(result, {corner, corner}) : Interval{corner, corner};
        }
    }
    return result;
}

/// Mul or Div by a point.
Interval scaled_by(Op op, const Interval& a, Expr factor) {
    const Interval ends{strictly(op, a.min, factor), strictly(op, a.max, factor)};
    if (is_at_least(factor, 0)) {
        return ends;
    }
    return is_negative_constant(factor) ? reversed(ends) : over_corners(op, a, {factor, factor});
}

Interval arithmetic_interval(Expr e, const Interval& a, const Interval& b) {
    if (!cannot_wrap(e->op, e->type, facts_of_interval(a), facts_of_interval(b))) {
        return {};
    }
    if (e->op != Op::Mul) {
        const Interval second = e->op == Op::Sub ? reversed(b) : b;
        return {strictly(e->op, a.min, second.min), strictly(e->op, a.max, second.max)};
    }
    if (is_point(a) || is_point(b)) {
        return is_point(b) ? scaled_by(Op::Mul, a, b.min) : scaled_by(Op::Mul, b, a.min);
    }
    return over_corners(Op::Mul, a, b);
}

Expr largest_size(const Interval& interval) {
    if (is_at_least(interval.min, 0) || !interval.bounded()) {
        return is_at_least(interval.min, 0) ? interval.max : Expr();
    }
    return interval.min->type.wraps() ? Expr() : max(interval.max, interval.min * -1);
}

Interval quotient_interval(Expr e, const Interval& a, const Interval& b) {
    // The lowest value of a narrow type wraps when it is divided by -1.
    if (e->type.wraps() && !is_at_least(b.min, 0)) {
        return {};
    }
    if (is_point(b)) {
        return scaled_by(Op::Div, a, b.min);
    }
    if (is_at_least(b.min, 1) && b.max) {
        return over_corners(Op::Div, a, b);
    }
    const Expr reach = e->type.is_float() ? Expr() : largest_size(a);
    if (!reach) {
        return {};
    }
    return {is_at_least(a.min, 0) && is_at_least(b.min, 0) ? e->ir->constant(e->type, 0) : reach * -1, reach};
}

Interval remainder_interval(Expr e, const Interval& b) {
    const Expr zero = e->ir->constant(e->type, 0);
    if (e->type.is_float()) {
        return is_at_least(b.min, 1) ? Interval{zero, b.max} : Interval{};
    }
    const Expr reach = largest_size(b);
    return {zero, reach ? max(reach, zero + 1) - 1 : Expr()};
}

Interval cast_interval(Expr e, std::span<const Interval> operands) {
    const Type from = e->args[0]->type;
    const Interval& a = operands[0];
    if (e->type.is_bool()) {
        return {};
    }
    if (e->type.is_float() || from.is_float() || fits(facts_of_interval(a), from, e->type)) {
        return along_first(e, operands);
    }
    // As in Halide, a wide value with bounds of the user's own is trusted to fit a type whose overflow is undefined.
    const auto is_trusted = [&](Expr end) {
        return end && (end->op != Op::Constant || fits(end->facts, from, e->type));
    };
    return !e->type.wraps() && is_trusted(a.min) && is_trusted(a.max) ? along_first(e, operands) : Interval{};
}

Interval select_interval(std::span<const Interval> operands) {
    const Interval& a = operands[1];
    const Interval& b = operands[2];
    if (!is_point(operands[0])) {
        return unite(a, b);
    }
    const auto chosen = [&](Expr x, Expr y) { return x && y ? select(operands[0].min, x, y) : Expr(); };
    return {chosen(a.min, b.min), chosen(a.max, b.max)};
}

Interval sum_interval(Expr e, std::span<const Interval> operands) {
    const auto end_of_sum = [&](bool upper) {
        Linear sum;
        sum.constant = e->payload;
        for (size_t i = 0; i < operands.size(); i++) {
            const Expr end = (e->coefficients[i] > 0) == upper ? operands[i].max : operands[i].min;
            if (!end) {
                return end;
            }
            sum.add(end, e->coefficients[i]);
        }
        return sum.to_expr(*e->ir);
    };
    return {end_of_sum(false), end_of_sum(true)};
}

Interval abs_interval(Expr e, std::span<const Interval> operands) {
    const Interval sizes = along_first(e, operands);
    if (is_at_least(operands[0].min, 0)) {
        return sizes;
    }
    return {e->ir->constant(e->type, 0), strictly(Op::Max, sizes.min, sizes.max)};
}

Interval left_shift_interval(Expr e, const Interval& a, const Interval& b) {
    const int64_t amount = is_point(b) ? as_int(b.min).value_or(-1) : -1;
    if (amount < 0 || amount >= e->type.bits - 1) {
        return {};
    }
    const Expr factor = e->ir->constant(e->type, int64_t{1} << amount);
    return cannot_wrap(Op::Mul, e->type, facts_of_interval(a), factor->facts) ? scaled_by(Op::Mul, a, factor)
                                                                              : Interval{};
}

Interval operation_interval(Expr e, std::span<const Interval> operands) {
    const Interval& a = operands.front();
    const Interval& b = operands.back();
    switch (e->op) {
    case Op::Linear:
        return sum_interval(e, operands);
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
        return arithmetic_interval(e, a, b);
    case Op::Div:
        return quotient_interval(e, a, b);
    case Op::Mod:
        return remainder_interval(e, b);
    case Op::Min:
        return {strictly(Op::Min, a.min, b.min), leniently(Op::Min, a.max, b.max)};
    case Op::Max:
        return {leniently(Op::Max, a.min, b.min), strictly(Op::Max, a.max, b.max)};
    case Op::Select:
        return select_interval(operands);
    case Op::Cast:
        return cast_interval(e, operands);
    case Op::Abs:
        return abs_interval(e, operands);
    case Op::BitAnd:
        return is_at_least(b.min, 0) ? Interval{e->ir->constant(e->type, 0), b.max} : Interval{};
    case Op::ShiftLeft:
        return left_shift_interval(e, a, b);
    case Op::ShiftRight:
        return is_point(b) && is_at_least(b.min, 0) ? along_first(e, operands) : Interval{};
    case Op::Sqrt:
    case Op::Log:
        return is_at_least(a.min, e->op == Op::Log ? 1 : 0) ? along_first(e, operands) : Interval{};
    case Op::Floor:
    case Op::Ceil:
    case Op::Round:
    case Op::Trunc:
    case Op::Exp:
    case Op::Asinh:
        return along_first(e, operands);
    case Op::Likely:
        return a;
    default:
        return {};
    }
}

/// Takes the ends that are missing from what the node's facts say.
Interval completed(Interval interval, Expr e) {
    const auto end = [&](int64_t value) {
        const bool is_known = value != Facts::no_low && value != Facts::no_high && !e->type.is_float();
        return is_known && Scalar::from_int(e->type, value).payload == value ? e->ir->constant(e->type, value) : Expr();
    };
    return {interval.min ? interval.min : end(e->facts.low), interval.max ? interval.max : end(e->facts.high)};
}

} // namespace

IntervalFinder::IntervalFinder(Scope scope) : scope_(std::move(scope)), oldest_{INT32_MAX} {
    for (const auto& [var, interval] : scope_) {
        oldest_ = std::min(oldest_, var);
    }
}

Interval IntervalFinder::operator()(Expr e) {
    if (e->youngest < oldest_ && !e->reads_memory) {
        return {e, e};
    }
    if (const auto found = known_.find(e); found != known_.end()) {
        return found->second;
    }
    Interval result;
    if (e->op != Op::Call && !e->is_load()) {
        result = e->op == Op::Var ? of_variable(e) : of_operation(e);
    }
    return known_[e] = completed(result, e);
}

Interval IntervalFinder::operator()(const Interval& interval) {
    return {interval.min ? (*this)(interval.min).min : Expr(), interval.max ? (*this)(interval.max).max : Expr()};
}

Interval IntervalFinder::of_variable(Expr e) {
    if (const auto found = scope_.find(e->var()); found != scope_.end()) {
        return found->second;
    }
    const Expr definition = (*e->ir)[e->var()].definition;
    const Interval inside = definition ? (*this)(definition) : Interval{};
    return inside == Interval{definition, definition} ? Interval{e, e} : inside;
}

Interval IntervalFinder::of_operation(Expr e) {
    if (e->op == Op::Require || e->op == Op::Print) {
        return (*this)(e->args[0]);
    }
    std::vector<Interval> operands;
    std::vector<Expr> points;
    for (const Expr arg : e->args) {
        operands.push_back((*this)(arg));
        points.push_back(operands.back().min);
    }
    if (!std::ranges::all_of(operands, is_point)) {
        return operation_interval(e, operands);
    }
    const Expr point = std::ranges::equal(points, e->args) ? e : rebuild(e, points);
    return {point, point};
}

Interval unite(const Interval& a, const Interval& b) {
    return {strictly(Op::Min, a.min, b.min), strictly(Op::Max, a.max, b.max)};
}

void include(Box& box, const Box& more) {
    if (box.empty()) {
        box = more;
        return;
    }
    for (size_t d = 0; d < more.size(); d++) {
        box[d] = unite(box[d], more[d]);
    }
}

} // namespace lw
