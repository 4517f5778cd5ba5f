#include "engine/ir/interval.h"

#include "engine/ir/facts.h"
#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/prove.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace lw {
namespace {

bool is_point(const Interval& interval) {
    return interval.min && interval.min == interval.max;
}

Interval reversed(const Interval& interval) {
    return {interval.max, interval.min};
}

/// The values of a wide type are taken not to overflow, but their ends may: three products of int16 can pass 2^31.
bool ends_overflow(Op op, Expr a, Expr b) {
    if (a->op != Op::Constant || b->op != Op::Constant || !a->type.is_int() || a->type.wraps()) {
        return false;
    }
    int64_t exact = 0;
    const bool passes_64_bits = op == Op::Add ? __builtin_add_overflow(a->payload, b->payload, &exact)
                                : op == Op::Sub
                                    ? __builtin_sub_overflow(a->payload, b->payload, &exact)
                                    : op == Op::Mul && __builtin_mul_overflow(a->payload, b->payload, &exact);
    return passes_64_bits || Scalar::from_int(a->type, exact).payload != exact;
}

/// Unbounded if either operand is.
Expr strictly(Op op, Expr a, Expr b) {
    return a && b && !ends_overflow(op, a, b) ? binary(op, a, b) : Expr();
}

/// For the end at which one bounded operand is enough.
Expr leniently(Op op, Expr a, Expr b) {
    if (a && b) {
        return binary(op, a, b);
    }
    return a ? a : b;
}

Expr negated(Expr end) {
    return strictly(Op::Mul, end, end->ir->constant(end->type, -1));
}

Facts facts_of_interval(const Interval& interval) {
    return {interval.min ? interval.min->facts.low : Facts::no_low,
            interval.max ? interval.max->facts.high : Facts::no_high};
}

/// Floats have no facts, so their sign is read from the first few operations.
bool is_never_negative(Expr e, int depth = 5) {
    if (!e->type.is_float()) {
        return e->facts.low >= 0;
    }
    const auto holds = [&](Expr arg) { return depth > 0 && is_never_negative(arg, depth - 1); };
    switch (e->op) {
    case Op::Constant:
        return e->scalar().to_double() >= 0;
    case Op::Abs:
        return true;
    case Op::Max:
        return holds(e->args[1]);
    case Op::Mul:
        return e->args[0] == e->args[1] || std::ranges::all_of(e->args, holds);
    case Op::Cast:
    case Op::Add:
    case Op::Min:
    case Op::Sqrt:
        return std::ranges::all_of(e->args, holds);
    default:
        return false;
    }
}

/// `least` is 0 or 1. For a float, 1 stands for any value above zero.
bool is_at_least(Expr e, int64_t least) {
    if (e && e->type.is_float()) {
        return least > 0 ? e->op == Op::Constant && e->scalar().to_double() > 0 : is_never_negative(e);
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
            const Expr corner = strictly(op, x, y);
            if (!corner) {
                return {};
            }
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
    if (e->args[0] == e->args[1] && a.bounded() && !e->type.wraps()) {
        const Expr nearest = max(leniently(Op::Max, a.min, negated(a.max)), e->ir->constant(e->type, 0));
        return {strictly(Op::Mul, nearest, nearest),
                strictly(Op::Max, strictly(Op::Mul, a.min, a.min), strictly(Op::Mul, a.max, a.max))};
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
    return interval.min->type.wraps() ? Expr() : strictly(Op::Max, interval.max, negated(interval.min));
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

/// A NaN can be no end, since no value is above or below it.
bool is_ordered(Expr end) {
    return end && (end->op != Op::Constant || !std::isnan(end->scalar().to_double()));
}

Interval select_interval(std::span<const Interval> operands) {
    const Interval& a = operands[1];
    const Interval& b = operands[2];
    const auto [always, ever] = operands[0];
    const auto chosen = [&](Expr x, Expr y, Op outermost) {
        if (!is_ordered(x) || !is_ordered(y)) {
            return Expr();
        }
        return select(always, x, always == ever ? y : select(ever, binary(outermost, x, y), y));
    };
    return {chosen(a.min, b.min, Op::Min), chosen(a.max, b.max, Op::Max)};
}

/// The min of a condition says whether it always holds, and its max whether it may.
Interval comparison_interval(Expr e, const Interval& a, const Interval& b) {
    if (e->args[0]->type.is_float() || e->args[0]->type.is_bool()) {
        return {};
    }
    if (e->op == Op::Less || e->op == Op::LessEqual) {
        return {strictly(e->op, a.max, b.min), strictly(e->op, a.min, b.max)};
    }
    const Expr may_meet =
        leniently(Op::And, strictly(Op::LessEqual, a.min, b.max), strictly(Op::LessEqual, b.min, a.max));
    return e->op == Op::Equal ? Interval{{}, may_meet} : Interval{may_meet ? negation(may_meet) : Expr(), {}};
}

/// If the second operand has only its low bits to change, the result stays in the aligned blocks of the first.
Interval bitwise_interval(Expr e, const Interval& a, const Interval& b) {
    const bool masks = e->op == Op::BitAnd;
    if (masks && is_at_least(b.min, 0)) {
        return {e->ir->constant(e->type, 0), is_at_least(a.min, 0) ? leniently(Op::Min, a.max, b.max) : b.max};
    }
    const Facts bits = facts_of_interval(b);
    if (!a.bounded() || !bits.bounded() || !(masks ? bits.high < 0 : bits.low >= 0)) {
        return {};
    }
    const int64_t low_bits = (int64_t{1} << std::bit_width(static_cast<uint64_t>(masks ? ~bits.low : bits.high))) - 1;
    const Interval blocks{binary(Op::BitAnd, a.min, ~low_bits), binary(Op::BitOr, a.max, low_bits)};
    if (!is_point(b) || e->op == Op::BitXor) {
        return blocks;
    }
    return {binary(e->op, blocks.min, b.min), binary(e->op, blocks.max, b.min)};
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
        const bool overflows = sum.terms.empty() && sum.constant != static_cast<int32_t>(sum.constant);
        return overflows ? Expr() : sum.to_expr(*e->ir);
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

Interval distance_interval(Expr e, const Interval& a, const Interval& b) {
    if (!a.bounded() || !b.bounded()) {
        return {};
    }
    return {e->ir->constant(e->type, 0),
            max(rebuild(e, std::array{a.min, b.max}), rebuild(e, std::array{a.max, b.min}))};
}

Interval left_shift_interval(Expr e, const Interval& a, const Interval& b) {
    const Facts amount = facts_of_interval(b);
    if (!amount.within(0, e->type.bits - 2)) {
        return {};
    }
    const Expr least = e->ir->constant(e->type, int64_t{1} << amount.low);
    const Expr most = e->ir->constant(e->type, int64_t{1} << amount.high);
    // Even where overflow is undefined, a shift may be meant to push bits out.
    const Facts value = facts_of_interval(a);
    const bool loses_bits =
        !e->type.wraps() && value.bounded() &&
        !value.within(Scalar::lowest(e->type).payload >> amount.high, Scalar::highest(e->type).payload >> amount.high);
    if (loses_bits || !cannot_wrap(Op::Mul, e->type, value, most->facts)) {
        return {};
    }
    return least == most ? scaled_by(Op::Mul, a, most) : over_corners(Op::ShiftLeft, a, b);
}

Interval right_shift_interval(Expr e, std::span<const Interval> operands) {
    const Interval& amount = operands[1];
    if (!is_at_least(amount.min, 0)) {
        return {};
    }
    return is_point(amount) ? along_first(e, operands) : over_corners(Op::ShiftRight, operands[0], amount);
}

Interval operation_interval(Expr e, std::span<const Interval> operands) {
    const Interval& a = operands.front();
    const Interval& b = operands.back();
    switch (e->op) {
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
    case Op::Reinterpret:
        return e->type.is_integer() && e->args[0]->type.is_integer() ? cast_interval(e, operands) : Interval{};
    case Op::AbsDiff:
        return distance_interval(e, a, b);
    case Op::Less:
    case Op::LessEqual:
    case Op::Equal:
    case Op::NotEqual:
        return comparison_interval(e, a, b);
    case Op::And:
    case Op::Or:
        return {strictly(e->op, a.min, b.min), strictly(e->op, a.max, b.max)};
    case Op::Not:
    case Op::BitNot:
        return reversed(along_first(e, operands));
    case Op::BitAnd:
    case Op::BitOr:
    case Op::BitXor:
        return bitwise_interval(e, a, b);
    case Op::ShiftLeft:
        return left_shift_interval(e, a, b);
    case Op::ShiftRight:
        return right_shift_interval(e, operands);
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

/// The same sum with one term written out so that it cancels against the others, if one does. Bounding `x` and
/// `x / 4 * 4` apart would make their difference as wide as `x`.
Expr with_terms_cancelled(Expr e) {
    const Linear sum(e);
    for (size_t i = 0; sum.terms.size() > 1 && i < sum.terms.size(); i++) {
        const Expr atom = sum.terms[i].atom;
        const int64_t weight = sum.terms[i].coefficient;
        const auto with = [&](Expr replacement, int64_t factor) {
            Linear changed = sum.without(i);
            changed.add(replacement, factor);
            return changed;
        };
        const auto cancels = [&](const Linear& changed) { return changed.terms.size() + 1 < sum.terms.size(); };
        if (atom->op == Op::Min || atom->op == Op::Max) {
            const Linear first = with(atom->args[0], weight);
            const Linear second = with(atom->args[1], weight);
            if (sum.terms.size() == 2 && (cancels(first) || cancels(second))) {
                const Op op = (atom->op == Op::Min) == (weight > 0) ? Op::Min : Op::Max;
                return binary(op, first.to_expr(*e->ir), second.to_expr(*e->ir));
            }
        }
        const int64_t divisor = atom->op == Op::Div || atom->op == Op::Mod ? as_int(atom->args[1]).value_or(0) : 0;
        if (divisor > 0 && (atom->op == Op::Mod || weight % divisor == 0)) {
            const Expr whole = atom->args[0];
            const Linear changed = atom->op == Op::Mod ? with(whole - whole / divisor * divisor, weight)
                                                       : with(whole - whole % divisor, weight / divisor);
            if (changed.terms.size() < sum.terms.size()) {
                return changed.to_expr(*e->ir);
            }
        }
    }
    return {};
}

/// A tail that rounds up ends at `start + (end - start + 3) / 4 * 4`, which is near `end` however far `start` moves.
Interval narrowed_by_rounding(Interval ends, Expr e, std::span<const Interval> operands, IntervalFinder& find) {
    const Linear sum(e);
    for (size_t i = 0; i < sum.terms.size(); i++) {
        const auto [atom, weight] = sum.terms[i];
        const int64_t divisor = atom->op == Op::Div ? as_int(atom->args[1]).value_or(0) : 0;
        if (divisor <= 0 || weight % divisor != 0 || is_point(operands[i])) {
            continue;
        }
        Linear exact = sum.without(i);
        exact.add(atom->args[0], weight / divisor);
        bool cancels = false;
        for (size_t other = 0; other < sum.terms.size(); other++) {
            cancels |= other != i && !is_point(operands[other]) &&
                       std::ranges::count(exact.terms, sum.terms[other].atom, &Linear::Term::atom) == 0;
        }
        if (cancels) {
            const Interval near = find(exact.to_expr(*e->ir));
            const int64_t lost = weight / divisor * (divisor - 1);
            const auto moved = [](Expr end, int64_t by) { return end ? end - by : end; };
            ends = {leniently(Op::Max, ends.min, moved(near.min, std::max<int64_t>(lost, 0))),
                    leniently(Op::Min, ends.max, moved(near.max, std::min<int64_t>(lost, 0)))};
        }
    }
    return ends;
}

/// The two ends of a tile that is shifted inwards, as in `min(x + 24, last) - min(x, last)`, move together.
Interval narrowed_by_common_limit(Interval ends, Expr e, std::span<const Interval> operands) {
    const auto is_moving_limit = [&](size_t i) { return e->args[i]->op == Op::Min && !is_point(operands[i]); };
    if (operands.size() != 2 || e->coefficients[0] != -e->coefficients[1] || !is_moving_limit(0) ||
        !is_moving_limit(1)) {
        return ends;
    }
    const std::optional<int64_t> high = constant_high(e);
    const bool helps = high && *high == static_cast<int32_t>(*high) && (!ends.max || ends.max->facts.high > *high);
    return {ends.min, helps ? leniently(Op::Min, ends.max, e->ir->index(*high)) : ends.max};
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
        if (e->op != Op::Linear) {
            return operation_interval(e, operands);
        }
        const Expr simpler = with_terms_cancelled(e);
        if (simpler) {
            return (*this)(simpler);
        }
        return narrowed_by_rounding(narrowed_by_common_limit(sum_interval(e, operands), e, operands), e, operands,
                                    *this);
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
