#include "engine/analysis/cost/reach.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lw {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();
constexpr Reach anything{-endless, endless};

Reach just(double number) {
    return {number, number};
}

Reach either(Reach a, Reach b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

Reach reach_of_sum(Reach a, Reach b) {
    return {a.low + b.low, a.high + b.high};
}

Reach reach_of_product(Reach a, Reach b) {
    const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
    const auto [low, high] =
        std::ranges::minmax({times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
    return {low, high};
}

Reach reach_of_quotient(Reach a, Reach b, Type type) {
    if (b.low <= 0 || std::isinf(b.high)) {
        return anything;
    }
    const Reach exact = either({a.low / b.low, a.high / b.low}, {a.low / b.high, a.high / b.high});
    return type.is_float() ? exact : Reach{std::floor(exact.low), std::floor(exact.high)};
}

Reach reach_of_remainder(Reach a, Reach b, Type type) {
    if (b.low <= 0) {
        return anything;
    }
    const double rounds = std::floor(a.low / b.low);
    if (b.low == b.high && std::isfinite(rounds) && rounds == std::floor(a.high / b.low)) {
        return reach_of_sum(a, just(-rounds * b.low));
    }
    return {0, type.is_float() ? b.high : b.high - 1};
}

Reach reach_of_magnitude(Reach a) {
    return {std::max({a.low, -a.high, 0.0}), std::max(-a.low, a.high)};
}

Reach reach_of_single(Expr e, Reach a) {
    switch (e->op) {
    case Op::Cast:
        return e->type.is_float() ? a : e->type.is_bool() ? anything : Reach{std::trunc(a.low), std::trunc(a.high)};
    case Op::Floor:
        return {std::floor(a.low), std::floor(a.high)};
    case Op::Ceil:
        return {std::ceil(a.low), std::ceil(a.high)};
    case Op::Round:
        return {std::nearbyint(a.low), std::nearbyint(a.high)};
    case Op::Trunc:
        return {std::trunc(a.low), std::trunc(a.high)};
    case Op::Abs:
        return reach_of_magnitude(a);
    case Op::Sin:
    case Op::Cos:
    case Op::Tanh:
        return {-1, 1};
    default:
        return anything;
    }
}

} // namespace

double volume(const ReachBox& box) {
    double points = 1;
    for (const Reach& side : box) {
        points = side.size() == 0 || points == 0 ? 0 : points * side.size();
    }
    return points;
}

void widen(std::optional<ReachBox>& box, const ReachBox& more) {
    if (volume(more) == 0) {
        return;
    }
    if (!box) {
        box = more;
        return;
    }
    std::ranges::transform(*box, more, box->begin(), either);
}

Reach reach_of_type(Type type) {
    if (type.is_float() || type.bits >= 32) {
        return {type.is_uint() ? 0 : -endless, endless};
    }
    return {Scalar::lowest(type.element()).to_double(), Scalar::highest(type.element()).to_double()};
}

Reach ReachFinder::operator()(Expr e) {
    if (e->op == Op::Constant) {
        return just(e->scalar().to_double());
    }
    if (const auto found = known_.find(e); found != known_.end()) {
        return found->second;
    }
    const bool is_leaf = e->op == Op::Var || e->op == Op::Call || e->is_load();
    const Reach found = is_leaf ? of_leaf(e) : of_operation(e);
    // What may wrap may be anything. The test also fails for NaN.
    const Reach all = reach_of_type(e->type);
    return known_[e] = found.low >= all.low && found.high <= all.high ? found : all;
}

ReachBox ReachFinder::operator()(std::span<const Expr> point) {
    ReachBox box(point.size());
    std::ranges::transform(point, box.begin(), [this](Expr e) { return (*this)(e); });
    return box;
}

Reach ReachFinder::of_leaf(Expr e) {
    if (const std::optional<Reach> known = leaves_(e)) {
        return *known;
    }
    if (e->op != Op::Var) {
        return anything;
    }
    if (const Expr definition = (*e->ir)[e->var()].definition) {
        return (*this)(definition);
    }
    const std::optional<Scalar> value = values_.value(e);
    return value ? just(value->to_double()) : anything;
}

Reach ReachFinder::of_operation(Expr e) {
    const auto operand = [&](size_t i) { return (*this)(e->args[i]); };
    Reach result = just(static_cast<double>(e->payload));
    switch (e->op) {
    case Op::Linear:
        for (size_t i = 0; i < e->args.size(); i++) {
            result = reach_of_sum(result, reach_of_product(operand(i), just(static_cast<double>(e->coefficients[i]))));
        }
        return result;
    case Op::Ramp:
        return reach_of_sum(operand(0), reach_of_product(operand(1), {0, e->type.lanes - 1.0}));
    case Op::Select:
        result = operand(0);
        return result.low == result.high ? operand(result.low != 0 ? 1 : 2) : either(operand(1), operand(2));
    case Op::Several:
        result = operand(0);
        std::ranges::for_each(e->args, [&](Expr each) { result = either(result, (*this)(each)); });
        return result;
    case Op::Broadcast:
    case Op::Likely:
    case Op::Require:
    case Op::Print:
        return operand(0);
    default:
        return e->args.size() == 2   ? of_pair(e, operand(0), operand(1))
               : e->args.size() == 1 ? reach_of_single(e, operand(0))
                                     : anything;
    }
}

Reach ReachFinder::of_pair(Expr e, Reach a, Reach b) const {
    const Reach difference = reach_of_sum(a, {-b.high, -b.low});
    const auto truth = [](bool always, bool never) { return Reach{always ? 1.0 : 0.0, never ? 0.0 : 1.0}; };
    const bool are_equal = difference.low == 0 && difference.high == 0;
    const bool differ = difference.low > 0 || difference.high < 0;
    switch (e->op) {
    case Op::Add:
        return reach_of_sum(a, b);
    case Op::Sub:
        return difference;
    case Op::AbsDiff:
        return reach_of_magnitude(difference);
    case Op::Mul:
        return reach_of_product(a, b);
    case Op::Div:
        return reach_of_quotient(a, b, e->type);
    case Op::Mod:
        return reach_of_remainder(a, b, e->type);
    case Op::Min:
    case Op::And:
        return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::Max:
    case Op::Or:
        return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::Less:
        return truth(difference.high < 0, difference.low >= 0);
    case Op::LessEqual:
        return truth(difference.high <= 0, difference.low > 0);
    case Op::Equal:
        return truth(are_equal, differ);
    case Op::NotEqual:
        return truth(differ, are_equal);
    case Op::ShiftLeft:
        return b.low >= 0 ? reach_of_product(a, {std::exp2(b.low), std::exp2(b.high)}) : anything;
    case Op::ShiftRight:
        return b.low >= 0 ? reach_of_quotient(a, {std::exp2(b.low), std::exp2(b.high)}, e->type) : anything;
    case Op::BitAnd:
        return {0, std::min(a.low >= 0 ? a.high : endless, b.low >= 0 ? b.high : endless)};
    default:
        return anything;
    }
}

} // namespace lw
