#include "engine/ir/facts.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace lw {
namespace {

using Wide = __int128;

// An end this large counts as unbounded. That leaves room for an unbounded end to stay so when a bounded one is added.
constexpr int64_t huge = int64_t{1} << 62;

Facts between(Wide low, Wide high) {
    return {low <= -huge ? Facts::no_low : static_cast<int64_t>(std::min<Wide>(low, huge - 1)),
            high >= huge ? Facts::no_high : static_cast<int64_t>(std::max<Wide>(high, 1 - huge))};
}

Facts exactly(int64_t value) {
    Facts facts = between(value, value);
    if (facts.bounded()) {
        facts.modulus = 0;
        facts.remainder = value;
    }
    return facts;
}

Facts with_alignment(Facts facts, Wide modulus, Wide remainder) {
    const Wide limit = Wide{1} << 31;
    if (modulus < limit && remainder < limit && remainder > -limit) {
        facts.modulus = static_cast<int64_t>(modulus);
        facts.remainder = static_cast<int64_t>(remainder);
        if (facts.modulus > 0) {
            facts.remainder = euclidean_mod(facts.remainder, facts.modulus);
        }
    }
    return facts;
}

Wide magnitude(Wide value) {
    return value < 0 ? -value : value;
}

Facts sum_of(const Facts& a, const Facts& b) {
    return with_alignment(between(Wide{a.low} + b.low, Wide{a.high} + b.high), std::gcd(a.modulus, b.modulus),
                          Wide{a.remainder} + b.remainder);
}

Facts product_of(const Facts& a, const Facts& b) {
    const auto [low, high] =
        std::minmax({Wide{a.low} * b.low, Wide{a.low} * b.high, Wide{a.high} * b.low, Wide{a.high} * b.high});
    const Facts range = between(low, high);
    if (std::max(magnitude(a.remainder), magnitude(b.remainder)) >= Wide{1} << 31) {
        return range;
    }
    const int64_t modulus = std::gcd(std::gcd(a.modulus * b.modulus, a.modulus * b.remainder), b.modulus * a.remainder);
    return with_alignment(range, modulus, Wide{a.remainder} * b.remainder);
}

Facts exact_result(Op op, const Facts& a, const Facts& b) {
    if (op == Op::Mul) {
        return product_of(a, b);
    }
    return sum_of(a, op == Op::Sub ? product_of(b, exactly(-1)) : b);
}

/// Of a value in this range that is one of the two.
Facts either_of(Wide low, Wide high, const Facts& a, const Facts& b) {
    return with_alignment(between(low, high), std::gcd(std::gcd(a.modulus, b.modulus), a.remainder - b.remainder),
                          a.remainder);
}

Wide largest_magnitude(const Facts& facts) {
    return std::max(magnitude(facts.low), magnitude(facts.high));
}

Facts quotient_of(const Facts& a, const Facts& b) {
    if (b.low <= 0) {
        const Wide reach = largest_magnitude(a);
        return between(a.low >= 0 && b.low >= 0 ? 0 : -reach, reach);
    }
    const int64_t low = a.low == Facts::no_low ? a.low : euclidean_div(a.low, a.low < 0 ? b.low : b.high);
    const int64_t high = a.high == Facts::no_high ? a.high : euclidean_div(a.high, a.high < 0 ? b.high : b.low);
    if (b.modulus == 0 && a.modulus % b.low == 0) {
        return with_alignment(between(low, high), a.modulus / b.low, euclidean_div(a.remainder, b.low));
    }
    return between(low, high);
}

Facts remainder_of(const Facts& a, const Facts& b) {
    Wide high = std::max<Wide>(largest_magnitude(b) - 1, 0);
    if (a.low >= 0) {
        high = std::min<Wide>(high, a.high);
    }
    if (b.modulus != 0 || b.low <= 0) {
        return between(0, high);
    }
    const int64_t step = std::gcd(a.modulus, b.low);
    const int64_t least = euclidean_mod(a.remainder, step);
    return with_alignment(between(least, std::min<Wide>(high, b.low - step + least)), step, least);
}

Facts bitwise_of(Op op, const Facts& a, const Facts& b) {
    if (op == Op::BitAnd && (a.low >= 0 || b.low >= 0)) {
        return between(0, std::min(a.low >= 0 ? a.high : Facts::no_high, b.low >= 0 ? b.high : Facts::no_high));
    }
    if (a.low >= 0 && b.low >= 0) {
        return between(op == Op::BitOr ? std::max(a.low, b.low) : 0,
                       (Wide{1} << std::bit_width(static_cast<uint64_t>(std::max(a.high, b.high)))) - 1);
    }
    return {};
}

Facts shift_of(const ExprNode& node) {
    const Facts& value = node.args[0]->facts;
    const Facts& amount = node.args[1]->facts;
    if (!amount.within(0, std::min(node.type.bits - 1, 60))) {
        return {};
    }
    const Facts factor = amount.low == amount.high ? exactly(int64_t{1} << amount.low)
                                                   : between(Wide{1} << amount.low, Wide{1} << amount.high);
    // Unlike a product, a left shift may push bits out of any type.
    const Facts result = node.op == Op::ShiftLeft ? product_of(value, factor) : quotient_of(value, factor);
    return node.op == Op::ShiftRight || fits(result, Type::signed_int(64), node.type) ? result : Facts{};
}

Facts comparison_of(const ExprNode& node) {
    const Facts& a = node.args[0]->facts;
    const Facts& b = node.args[1]->facts;
    // A missing end of a 64-bit type is no value to compare with.
    const auto below = [](const Facts& x, const Facts& y, int gap) {
        return x.high != Facts::no_high && y.low != Facts::no_low && x.high + gap <= y.low;
    };
    if (node.op == Op::Equal || node.op == Op::NotEqual) {
        return below(a, b, 1) || below(b, a, 1) ? exactly(node.op == Op::NotEqual ? 1 : 0) : between(0, 1);
    }
    const int gap = node.op == Op::Less ? 1 : 0;
    if (below(a, b, gap)) {
        return exactly(1);
    }
    return below(b, a, 1 - gap) ? exactly(0) : between(0, 1);
}

Facts reduction_of(const ExprNode& node) {
    const Facts& lane = node.args[0]->facts;
    const auto op = static_cast<Op>(node.payload);
    if (op == Op::Add) {
        const int lanes = node.args[0]->type.lanes;
        return between(Wide{lane.low} * lanes, Wide{lane.high} * lanes);
    }
    return op == Op::Min || op == Op::Max || op == Op::And || op == Op::Or ? lane : Facts{};
}

Facts variable_facts(const Variable& variable) {
    Facts facts = variable.definition ? variable.definition->facts : facts_of_type(variable.type);
    if (variable.range.min) {
        facts.low = std::max(facts.low, variable.range.min->facts.low);
    }
    if (variable.range.max) {
        facts.high = std::min(facts.high, variable.range.max->facts.high);
    }
    // The range of a loop that never runs is empty, which the arithmetic above does not expect.
    facts.high = std::max(facts.high, facts.low);
    return facts;
}

Facts linear_facts(const ExprNode& node) {
    Facts facts = exactly(node.payload);
    for (size_t i = 0; i < node.args.size(); i++) {
        facts = sum_of(facts, product_of(node.args[i]->facts, exactly(node.coefficients[i])));
    }
    return facts;
}

/// As if the type were wide enough for the result.
Facts unwrapped_facts(const ExprNode& node) {
    const Facts& a = node.args.front()->facts;
    const Facts& b = node.args.back()->facts;
    switch (node.op) {
    case Op::Cast:
        return !node.args[0]->type.is_float() && fits(a, node.args[0]->type, node.type) ? a : Facts{};
    case Op::Linear:
        return linear_facts(node);
    case Op::Add:
    case Op::Sub:
    case Op::Mul: {
        Facts result = exact_result(node.op, a, b);
        const bool is_square = node.op == Op::Mul && node.args[0] == node.args[1];
        result.low = is_square ? std::max<int64_t>(result.low, 0) : result.low;
        return result;
    }
    case Op::Div:
        return quotient_of(a, b);
    case Op::Mod:
        return remainder_of(a, b);
    case Op::Min:
        return either_of(std::min(a.low, b.low), std::min(a.high, b.high), a, b);
    case Op::Max:
        return either_of(std::max(a.low, b.low), std::max(a.high, b.high), a, b);
    case Op::Select: {
        const Facts& then = node.args[1]->facts;
        return either_of(std::min(then.low, b.low), std::max(then.high, b.high), then, b);
    }
    case Op::Equal:
    case Op::NotEqual:
    case Op::Less:
    case Op::LessEqual:
        return comparison_of(node);
    case Op::BitAnd:
    case Op::BitOr:
    case Op::BitXor:
        return bitwise_of(node.op, a, b);
    case Op::ShiftLeft:
    case Op::ShiftRight:
        return shift_of(node);
    case Op::Abs:
        return between(0, largest_magnitude(a));
    case Op::AbsDiff:
        return between(0, std::max(Wide{a.high} - b.low, Wide{b.high} - a.low));
    case Op::Popcount:
    case Op::LeadingZeros:
    case Op::TrailingZeros:
        return between(0, node.type.bits);
    case Op::Reduce:
        return reduction_of(node);
    case Op::Ramp:
        return sum_of(a, product_of(b, between(0, node.type.lanes - 1)));
    case Op::Likely:
    case Op::Broadcast:
        return a;
    default:
        return {};
    }
}

} // namespace

Facts facts_of_type(Type type) {
    if (!type.wraps() && !type.is_bool()) {
        return {};
    }
    return type.bits == 64 ? Facts{0, Facts::no_high}
                           : Facts{Scalar::lowest(type).payload, Scalar::highest(type).payload};
}

bool fits(const Facts& facts, Type from, Type to) {
    if (from.is_int() == to.is_int() ? from.bits <= to.bits : to.is_int() && from.bits < to.bits) {
        return true;
    }
    return facts.within(Scalar::lowest(to).payload, to.bits == 64 ? Facts::no_high : Scalar::highest(to).payload);
}

bool cannot_wrap(Op op, Type type, const Facts& a, const Facts& b) {
    return !type.wraps() || fits(exact_result(op, a, b), Type::signed_int(64), type);
}

Facts derive_facts(const ExprNode& node) {
    if (node.type.is_float()) {
        return {};
    }
    if (node.op == Op::Var) {
        return variable_facts((*node.ir)[node.var()]);
    }
    if (node.op == Op::Constant) {
        return node.type.is_uint() && node.payload < 0 ? facts_of_type(node.type) : exactly(node.payload);
    }
    if (node.args.empty()) {
        return facts_of_type(node.type);
    }
    const Facts facts = unwrapped_facts(node);
    const bool is_exact = (node.type.is_int() && !node.type.wraps()) || fits(facts, Type::signed_int(64), node.type);
    return is_exact ? facts : facts_of_type(node.type);
}

} // namespace lw
