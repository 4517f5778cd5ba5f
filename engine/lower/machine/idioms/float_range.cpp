#include "engine/lower/machine/idioms/float_range.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lw::machine {

namespace {

/// A clamp stands a few operations before its cast. Looking no further also bounds the paths through shared nodes.
constexpr int deepest_look = 6;

/// One that has neither end may also be NaN.
struct FloatRange {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();

    bool is_number() const { return std::isfinite(low) || std::isfinite(high); }
};

/// Allows for the rounding of a float32, and gives up where one could overflow.
FloatRange around(std::initializer_list<double> ends) {
    if (!std::ranges::all_of(ends, [](double end) { return std::abs(end) < 1e30; })) {
        return {};
    }
    const auto [low, high] = std::minmax(ends);
    return {low - std::abs(low) * 2e-7, high + std::abs(high) * 2e-7};
}

FloatRange combined(Op op, const FloatRange& a, const FloatRange& b) {
    switch (op) {
    case Op::Add:
        return around({a.low + b.low, a.high + b.high});
    case Op::Sub:
        return around({a.low - b.high, a.high - b.low});
    case Op::Mul:
        return around({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    // Both give their second operand for NaN.
    case Op::Min:
        return b.is_number() ? FloatRange{std::min(a.low, b.low), std::min(a.high, b.high)} : FloatRange{};
    default:
        return b.is_number() ? FloatRange{std::max(a.low, b.low), std::max(a.high, b.high)} : FloatRange{};
    }
}

FloatRange float_range(Expr e, int depth) {
    if (!e->type.is_float()) {
        return e->facts.bounded() ? around({static_cast<double>(e->facts.low), static_cast<double>(e->facts.high)})
                                  : FloatRange{};
    }
    switch (e->op) {
    case Op::Constant:
        return around({e->scalar().to_double()});
    case Op::Broadcast:
        return float_range(e->args[0], depth);
    case Op::Cast:
        return e->args[0]->type.is_float() ? FloatRange{} : float_range(e->args[0], depth);
    case Op::Floor:
    case Op::Ceil:
    case Op::Round:
    case Op::Trunc: {
        const FloatRange exact = float_range(e->args[0], depth);
        return around({std::floor(exact.low), std::ceil(exact.high)});
    }
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::Min:
    case Op::Max:
        return depth == 0 ? FloatRange{}
                          : combined(e->op, float_range(e->args[0], depth - 1), float_range(e->args[1], depth - 1));
    default:
        return {};
    }
}

} // namespace

bool stays_in_range(Expr cast) {
    const Type type = cast->type.element();
    if (!cast->args[0]->type.is_float() || !type.is_integer() || type.bits > 32) {
        return false;
    }
    const FloatRange range = float_range(cast->args[0], deepest_look);
    const double highest = std::min(Scalar::highest(type).to_double(), Scalar::highest(Type::index()).to_double());
    return range.low > Scalar::lowest(type).to_double() - 1 && range.high < highest + 1;
}

} // namespace lw::machine
