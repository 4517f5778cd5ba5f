#include "engine/analysis/cost/turns.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace lw {
namespace {

using TurnState = TurnValue::State;

/// A quotient with more values than this is not followed from each to the next.
constexpr int64_t most_quotients = 256;

TurnValue unknown_value() {
    return {.state = TurnState::Unknown};
}

TurnValue uneven_value(const TurnCut& cut) {
    return {.state = TurnState::Uneven, .cut = cut};
}

TurnValue whole_number(int64_t number, Type type = Type::index()) {
    return {.base = {type, number}};
}

TurnValue truth_value(bool holds) {
    return whole_number(holds ? 1 : 0, Type::boolean());
}

/// Whether its overflow is undefined, so that it may be taken for a whole number.
bool never_wraps(Type type) {
    return type.is_int() && type.bits >= 32;
}

/// a + factor * b
TurnValue plus_multiple(TurnValue a, int64_t factor, const TurnValue& b) {
    a.base.payload += factor * b.base.payload;
    a.slopes.resize(std::max(a.slopes.size(), b.slopes.size()));
    for (size_t loop = 0; loop < b.slopes.size(); loop++) {
        a.slopes[loop] += factor * b.slopes[loop];
    }
    while (!a.slopes.empty() && a.slopes.back() == 0) {
        a.slopes.pop_back();
    }
    return a;
}

TurnValue plus_number(TurnValue a, int64_t number) {
    a.base.payload += number;
    return a;
}

TurnValue negated_truth(const TurnValue& truth) {
    return truth.is_constant() ? truth_value(truth.base.payload == 0) : truth;
}

/// The outermost of the loops with which it changes fastest.
size_t steepest_loop(const TurnValue& value) {
    const auto found = std::ranges::max_element(value.slopes, {}, [](int64_t slope) { return std::abs(slope); });
    return found - value.slopes.begin();
}

} // namespace

void TurnEvaluator::open(const For& loop, int64_t turns) {
    loops_.push_back({&loop});
    set_turns(loops_.size() - 1, {.count = turns});
}

void TurnEvaluator::close() {
    loops_.pop_back();
    changed_[bit_of(loops_.size())] = ++clock_;
}

void TurnEvaluator::set_turns(size_t loop, const TurnSet& turns) {
    loops_[loop].turns = turns;
    changed_[bit_of(loop)] = ++clock_;
}

void TurnEvaluator::set_lane(int lane) {
    if (std::exchange(lane_, lane) != lane) {
        changed_[lane_bit] = ++clock_;
    }
}

TurnValue TurnEvaluator::constant(Expr e, int lane) {
    set_lane(lane);
    const TurnValue found = value(e);
    return found.slopes.empty() ? found : cut_apart(found);
}

TurnValue TurnEvaluator::extent(Expr e) {
    TurnValue found = value(e);
    if (found.state == TurnState::Linear) {
        found = extreme(Op::Max, found, whole_number(0));
    }
    return found.slopes.empty() ? found : cut_apart(found);
}

bool TurnEvaluator::still_holds(const Known& known) const {
    for (Uses rest = known.uses; rest != 0; rest &= rest - 1) {
        if (changed_[std::countr_zero(rest)] > known.made) {
            return false;
        }
    }
    return true;
}

TurnValue TurnEvaluator::value(Expr e) {
    if (e->op == Op::Constant) {
        return {.base = e->scalar()};
    }
    Known& known = known_[e];
    if (known.made == 0 || !still_holds(known)) {
        const Uses outer = std::exchange(uses_, 0);
        known.value = work_out(e);
        known.uses = std::exchange(uses_, outer);
        known.made = ++clock_;
    }
    uses_ |= known.uses;
    return known.value;
}

TurnValue TurnEvaluator::work_out(Expr e) {
    switch (e->op) {
    case Op::Var:
        return of_variable(e);
    case Op::Linear:
    case Op::Ramp:
        return of_sum(e);
    case Op::Broadcast:
    case Op::Likely:
        return value(e->args[0]);
    case Op::Select:
        return of_choice(e);
    case Op::And:
    case Op::Or:
        return of_logic(e);
    case Op::Reduce:
        return of_lanes(e);
    default:
        return e->op > Op::Likely ? unknown_value() : of_operation(e);
    }
}

TurnValue TurnEvaluator::of_variable(Expr e) {
    const auto open = std::ranges::find(loops_, e->var(), [](const OpenLoop& each) { return each.loop->var; });
    if (open != loops_.end()) {
        const size_t loop = open - loops_.begin();
        uses_ |= Uses{1} << bit_of(loop);
        TurnValue turn = whole_number(open->turns.first);
        turn.slopes.resize(loop + 1);
        turn.slopes[loop] = open->turns.count > 1 ? open->turns.step : 0;
        const TurnValue min = value(open->loop->min);
        return min.state == TurnState::Linear ? plus_multiple(min, 1, turn) : min;
    }
    const Variable& variable = ir_[e->var()];
    if (variable.definition) {
        return value(variable.definition);
    }
    const std::optional<Scalar> given = given_.value(e);
    return given ? TurnValue{.base = *given} : unknown_value();
}

TurnValue TurnEvaluator::of_sum(Expr e) {
    const bool is_ramp = e->op == Op::Ramp;
    uses_ |= is_ramp ? Uses{1} << lane_bit : 0;
    TurnValue sum = whole_number(is_ramp ? 0 : e->payload);
    for (size_t i = 0; i < e->args.size(); i++) {
        TurnValue term = value(e->args[i]);
        if (term.state != TurnState::Linear) {
            return term;
        }
        sum = plus_multiple(std::move(sum), !is_ramp ? e->coefficients[i] : i == 0 ? 1 : lane_, term);
    }
    return sum;
}

TurnValue TurnEvaluator::of_choice(Expr e) {
    const TurnValue condition = value(e->args[0]);
    return condition.is_constant() ? value(e->args[condition.base.payload != 0 ? 1 : 2]) : condition;
}

/// One side can decide it, whatever the other is.
TurnValue TurnEvaluator::of_logic(Expr e) {
    const bool deciding = e->op == Op::Or;
    TurnValue result = truth_value(!deciding);
    for (const Expr side : e->args) {
        TurnValue found = value(side);
        if (found.is_constant() && (found.base.payload != 0) == deciding) {
            return found;
        }
        if (!found.is_constant() && result.state != TurnState::Uneven) {
            result = std::move(found);
        }
    }
    return result;
}

TurnValue TurnEvaluator::of_lanes(Expr e) {
    const int outer = lane_;
    TurnValue result = constant(e->args[0], 0);
    for (int lane = 1; lane < e->args[0]->type.lanes && result.is_constant(); lane++) {
        TurnValue next = constant(e->args[0], lane);
        if (next.is_constant()) {
            next.base = compute(static_cast<Op>(e->payload), e->type, std::array{result.base, next.base});
        }
        result = std::move(next);
    }
    set_lane(outer);
    return result;
}

TurnValue TurnEvaluator::of_operation(Expr e) {
    std::array<TurnValue, 2> operands;
    for (size_t i = 0; i < e->args.size(); i++) {
        operands.at(i) = value(e->args[i]);
        if (operands[i].state != TurnState::Linear) {
            return operands[i];
        }
    }
    const auto& [a, b] = operands;
    if (a.slopes.empty() && b.slopes.empty()) {
        const std::array scalars{a.base, b.base};
        return {.base = compute(e->op, e->type.element(), std::span(scalars).first(e->args.size()))};
    }
    return of_changing(e->op, e->type.element(), a, b);
}

TurnValue TurnEvaluator::of_changing(Op op, Type type, const TurnValue& a, const TurnValue& b) const {
    const bool has_divisor = b.slopes.empty() && b.base.payload > 0;
    switch (op) {
    case Op::Add:
    case Op::Sub:
        return plus_multiple(a, op == Op::Add ? 1 : -1, b);
    case Op::Min:
    case Op::Max:
        return extreme(op, a, b);
    case Op::Less:
    case Op::LessEqual:
        return is_negative(plus_number(plus_multiple(a, -1, b), op == Op::Less ? 0 : -1));
    case Op::Equal:
        return is_zero(plus_multiple(a, -1, b));
    case Op::NotEqual:
        return negated_truth(is_zero(plus_multiple(a, -1, b)));
    default:
        break;
    }
    if (op == Op::Cast && never_wraps(type)) {
        return plus_multiple(whole_number(0, type), 1, a);
    }
    if (op == Op::Mul && (a.slopes.empty() || b.slopes.empty())) {
        const bool a_changes = !a.slopes.empty();
        return plus_multiple(whole_number(0, type), (a_changes ? b : a).base.payload, a_changes ? a : b);
    }
    if ((op == Op::Div || op == Op::Mod) && has_divisor) {
        const TurnValue times = quotient(a, b.base.payload);
        return op == Op::Div || times.state != TurnState::Linear ? times : plus_multiple(a, -b.base.payload, times);
    }
    return cut_apart(b.slopes.empty() ? a : b);
}

TurnValue TurnEvaluator::extreme(Op op, const TurnValue& a, const TurnValue& b) const {
    const TurnValue difference = plus_multiple(a, -1, b);
    const Ends ends = ends_of(difference);
    if (ends.high > 0 && ends.low < 0) {
        return cut_at_zero(difference);
    }
    return (ends.high <= 0) == (op == Op::Min) ? a : b;
}

TurnValue TurnEvaluator::is_negative(const TurnValue& value) const {
    const Ends ends = ends_of(value);
    return ends.low < 0 && ends.high >= 0 ? cut_at_zero(value) : truth_value(ends.low < 0);
}

TurnValue TurnEvaluator::is_zero(const TurnValue& value) const {
    const Ends ends = ends_of(value);
    if (ends.low > 0 || ends.high < 0 || value.slopes.empty()) {
        return truth_value(ends.low == 0);
    }
    return cut_at_zero(ends.low < 0 ? value : plus_number(value, -1));
}

TurnValue TurnEvaluator::quotient(const TurnValue& value, int64_t divisor) const {
    TurnValue even = whole_number(0, value.base.type);
    TurnValue rest = value;
    even.slopes.resize(value.slopes.size());
    for (size_t loop = 0; loop < value.slopes.size(); loop++) {
        if (value.slopes[loop] % divisor == 0) {
            even.slopes[loop] = std::exchange(rest.slopes[loop], 0) / divisor;
        }
    }
    const Ends ends = ends_of(rest);
    const int64_t lowest = euclidean_div(ends.low, divisor);
    const int64_t quotients = euclidean_div(ends.high, divisor) - lowest + 1;
    if (quotients == 1) {
        return plus_multiple(whole_number(lowest, value.base.type), 1, even);
    }
    const size_t loop = steepest_loop(rest);
    const int64_t period = std::min(divisor / std::gcd(divisor, rest.slopes[loop]), turns(loop).count);
    if (quotients < std::min(period, most_quotients)) {
        return cut_at_zero(plus_number(rest, -(lowest + quotients / 2) * divisor));
    }
    return uneven_value({.loop = loop, .period = period});
}

TurnEvaluator::Ends TurnEvaluator::ends_of(const TurnValue& value) const {
    Ends ends{value.base.payload, value.base.payload};
    for (size_t loop = 0; loop < value.slopes.size(); loop++) {
        (value.slopes[loop] < 0 ? ends.low : ends.high) += value.slopes[loop] * (turns(loop).count - 1);
    }
    return ends;
}

/// Takes off the turns of the steepest loop in which the others cannot change the sign.
TurnValue TurnEvaluator::cut_at_zero(const TurnValue& value) const {
    const size_t loop = steepest_loop(value);
    // -1 - v is negative exactly where v is not, so a value that falls has the same cuts as that, which rises.
    TurnValue others = value.slopes[loop] > 0 ? value : plus_multiple(whole_number(-1), -1, value);
    const int64_t slope = std::exchange(others.slopes[loop], 0);
    const Ends ends = ends_of(others);
    for (const int64_t end : {ends.high, ends.low}) {
        if (const int64_t at = -euclidean_div(end, slope); at > 0 && at < turns(loop).count) {
            return uneven_value({.loop = loop, .at = at});
        }
    }
    return cut_apart(value);
}

TurnValue TurnEvaluator::cut_apart(const TurnValue& value) const {
    TurnCut cut;
    for (size_t loop = 0; loop < value.slopes.size(); loop++) {
        if (value.slopes[loop] != 0 && (cut.period == 0 || turns(loop).count < cut.period)) {
            cut = {.loop = loop, .period = turns(loop).count};
        }
    }
    return uneven_value(cut);
}

} // namespace lw
