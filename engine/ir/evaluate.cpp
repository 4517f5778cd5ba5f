#include "engine/ir/evaluate.h"

#include <fmt/core.h>

#include <array>

namespace lw {

namespace {

std::string as_halide_prints(Scalar value) {
    if (value.type.is_float()) {
        const double number = value.to_double();
        return value.type.bits == 32 ? fmt::format("{:f}", number) : fmt::format("{:e}", number);
    }
    if (value.type.is_bool()) {
        return value.payload != 0 ? "true" : "false";
    }
    return value.type.is_uint() ? std::to_string(static_cast<uint64_t>(value.payload)) : std::to_string(value.payload);
}

} // namespace

void Evaluator::set(VarId var, Scalar value) {
    given_[var] = value;
    known_.clear();
}

void Evaluator::set_shape(BufferId buffer, int dimension, int64_t min, int64_t extent, int64_t stride) {
    const BufferInfo::Dimension& shape = ir_.buffers[buffer].dimensions[dimension];
    for (const auto& [symbol, value] : {std::pair(shape.min, min), {shape.extent, extent}, {shape.stride, stride}}) {
        if (symbol->op == Op::Var) {
            set(symbol->var(), Scalar::from_int(Type::index(), value));
        }
    }
}

std::optional<Scalar> Evaluator::value(Expr e) {
    if (!e || e->reads_memory || e->type.is_vector()) {
        return {};
    }
    if (e->op == Op::Constant) {
        return e->scalar();
    }
    if (const auto found = known_.find(e); found != known_.end()) {
        return found->second;
    }
    const auto result = e->op == Op::Var ? value_of_variable(e->var()) : value_of_operation(e);
    known_.emplace(e, result);
    return result;
}

std::optional<int64_t> Evaluator::integer(Expr e) {
    const auto found = value(e);
    return found && !found->type.is_float() ? std::optional(found->payload) : std::nullopt;
}

std::optional<Scalar> Evaluator::value_of_variable(VarId var) {
    if (const auto found = given_.find(var); found != given_.end()) {
        return found->second;
    }
    const Variable& variable = ir_[var];
    if (variable.role != VarRole::Loop || variable.definition) {
        return value(variable.definition);
    }
    const auto first = integer(variable.range.min);
    const auto last = integer(variable.range.max);
    if (!first || !last) {
        return {};
    }
    return Scalar::from_int(variable.type, euclidean_div(*first + *last, 2));
}

std::optional<Scalar> Evaluator::value_of_operation(Expr e) {
    if (e->op == Op::Require || e->op == Op::Print) {
        return value(e->args[0]);
    }
    if (e->op == Op::Undef || e->op == Op::Several) {
        return {};
    }
    std::array<Scalar, 3> operands;
    int64_t sum = e->payload;
    for (size_t i = 0; i < e->args.size(); i++) {
        const auto operand = value(e->args[i]);
        if (!operand) {
            return {};
        }
        if (e->op == Op::Linear) {
            sum = static_cast<int32_t>(sum + operand->payload * e->coefficients[i]);
        } else {
            operands[i] = *operand;
        }
    }
    return e->op == Op::Linear ? Scalar{e->type, sum}
                               : compute(e->op, e->type, std::span(operands).first(e->args.size()));
}

std::string as_message(std::string_view words) {
    std::string message;
    for (const char letter : words) {
        message.append(letter == '{' || letter == '}' ? 2 : 1, letter);
    }
    return message;
}

std::vector<std::string> pieces_of(std::string_view message) {
    std::vector<std::string> pieces(1);
    while (!message.empty()) {
        const bool is_gap = message.starts_with("{}");
        if (is_gap) {
            pieces.emplace_back();
        } else {
            pieces.back() += message.front();
        }
        message.remove_prefix(is_gap || message.starts_with("{{") || message.starts_with("}}") ? 2 : 1);
    }
    return pieces;
}

std::string filled_in(std::string_view message, std::span<const Scalar> values) {
    const std::vector<std::string> pieces = pieces_of(message);
    std::string text = pieces[0];
    for (size_t gap = 0; gap + 1 < pieces.size(); gap++) {
        text += gap < values.size() ? as_halide_prints(values[gap]) : "{}";
        text += pieces[gap + 1];
    }
    return text;
}

std::string message_of(const Check& check, std::span<const int64_t> values) {
    std::vector<Scalar> typed(values.size());
    for (size_t i = 0; i < values.size(); i++) {
        typed[i] = {check.values[i]->type, values[i]};
    }
    return filled_in(check.message, typed);
}

} // namespace lw
