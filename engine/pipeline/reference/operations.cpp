#include "engine/pipeline/reference/operations.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace lw {
namespace {

/// How far, relative to its size, rounding is taken to move a value.
constexpr double rounding_reach = 1e-5;

bool within_rounding(double a, double b) {
    return std::abs(a - b) <= rounding_reach * std::max({std::abs(a), std::abs(b), 0.1});
}

/// Whether the result would jump if its float operands were rounded a little differently.
bool is_at_a_step(Expr node, double a, double b) {
    switch (node->op) {
    case Op::Cast:
        return !node->type.is_float() && within_rounding(a, std::round(a));
    case Op::Floor:
    case Op::Ceil:
    case Op::Trunc:
        return within_rounding(a, std::round(a));
    case Op::Round:
        return within_rounding(a, std::floor(a) + 0.5);
    case Op::Mod:
        return within_rounding(a / b, std::round(a / b));
    case Op::Equal:
    case Op::NotEqual:
    case Op::Less:
    case Op::LessEqual:
        return within_rounding(a, b);
    case Op::Reinterpret:
        return true;
    default:
        return false;
    }
}

bool rounds(Op op) {
    return (op >= Op::Add && op <= Op::Mod) || op == Op::AbsDiff || (op >= Op::Sqrt && op < Op::Likely);
}

bool overflows(Op op, const Scalar& a, const Scalar& b, const Scalar& result) {
    int64_t exact = result.payload;
    const bool beyond_64_bits = (op == Op::Add && __builtin_add_overflow(a.payload, b.payload, &exact)) ||
                                (op == Op::Sub && __builtin_sub_overflow(a.payload, b.payload, &exact)) ||
                                (op == Op::Mul && __builtin_mul_overflow(a.payload, b.payload, &exact));
    return beyond_64_bits || exact != result.payload;
}

Meaning meaning_of_sum(Expr node, std::span<const Meaning> operands) {
    Meaning result;
    auto sum = static_cast<uint64_t>(node->payload);
    for (size_t i = 0; i < operands.size(); i++) {
        sum += static_cast<uint64_t>(operands[i].value.payload) * static_cast<uint64_t>(node->coefficients[i]);
        inherit_doubt(result, operands[i]);
    }
    result.value = Scalar::from_int(node->type, static_cast<int64_t>(sum));
    return result;
}

bool is_known_to_be(const Meaning& operand, bool truth) {
    return operand.state == Meaning::State::Known && (operand.value.payload != 0) == truth;
}

} // namespace

void inherit_doubt(Meaning& result, const Meaning& operand) {
    result.state = std::max(result.state, operand.state);
    result.rounded |= operand.rounded && operand.value.type.is_float();
    result.on_edge |= operand.on_edge;
}

Meaning meaning_of_operator(Expr node, std::span<const Meaning> operands, bool strict_float, bool& overflowed) {
    const Op op = node->op;
    if (op == Op::Linear) {
        return meaning_of_sum(node, operands);
    }
    const Meaning& first = operands.front();
    const Meaning& last = operands.back();
    if (op == Op::Select && first.state == Meaning::State::Known) {
        Meaning chosen = first.value.payload != 0 ? operands[1] : last;
        chosen.on_edge |= first.on_edge;
        return chosen;
    }
    if ((op == Op::And || op == Op::Or) && is_known_to_be(first, op == Op::Or) && last.state != Meaning::State::Undef) {
        return first;
    }
    Meaning result{{node->type}};
    std::array<Scalar, 3> values;
    for (size_t i = 0; i < operands.size(); i++) {
        inherit_doubt(result, operands[i]);
        values.at(i) = operands[i].value;
    }
    if (result.state != Meaning::State::Known) {
        return result;
    }
    result.value = compute(op, node->type, std::span(values).first(operands.size()));
    if (first.value.type.is_float()) {
        result.on_edge |= result.rounded && is_at_a_step(node, first.value.to_double(), last.value.to_double());
        result.rounded |= rounds(op);
        if (rounds(op) && !strict_float && !std::isfinite(result.value.to_double())) {
            result.state = Meaning::State::Unspecified;
        }
    } else if (node->type.is_int() && !node->type.wraps()) {
        overflowed |= overflows(op, first.value, last.value, result.value);
    }
    return result;
}

std::string failed_requirement_text(Expr node, std::span<const Meaning> operands) {
    const std::string& pattern = node->ir->texts[TextId{static_cast<int32_t>(node->payload)}];
    std::string text;
    size_t next = 2;
    for (size_t i = 0; i < pattern.size(); i++) {
        if (pattern.compare(i, 2, "{}") == 0 && next < operands.size()) {
            const Scalar& value = operands[next++].value;
            text += value.type.is_int() ? std::to_string(value.payload) : fmt::to_string(value.to_double());
        } else {
            text += pattern[i];
        }
        i += pattern[i] == '{' || pattern[i] == '}' ? 1 : 0;
    }
    return text;
}

} // namespace lw
