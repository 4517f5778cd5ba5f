// Operators on host values. Those with an Expr among their operands go on to Halide's.

#include "engine/front/host/interpreter.h"
#include "engine/front/host/numbers.h"
#include "engine/front/host/recovery/advice.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/halide_values.h"
#include "engine/front/library/standard/standard.h"

#include <algorithm>

namespace lw::front {
namespace {

Rejection no_operator(std::string_view op, const Value& left, const Value& right, Span span) {
    Rejection rejection(span, "'{}' cannot be applied to '{}' and '{}'", op, left->type->name, right->type->name);
    for (const Value* operand : {&left, &right}) {
        if (converts_in_halide((*operand)->type, plain_type(Kind::Stage)) || operand->kind() == Kind::ImageParam) {
            return std::move(rejection).note(operand->span, "to read a value, call this with coordinates");
        }
        if (operand->kind() == Kind::Tuple) {
            return std::move(rejection).note(operand->span, "pick one value of this with [0], [1] and so on");
        }
    }
    if (op == "+" && left->type->is_textual() && right.kind() == Kind::Number) {
        return std::move(rejection).note(right.span, "turn this into text with std::to_string(...)");
    }
    return rejection;
}

} // namespace

/// The user's operator for these operands, called, if there is one.
std::optional<Value> Interpreter::overloaded_operator(std::string_view op, const Values& operands, Span span) {
    const std::string name = fmt::format("operator{}", op);
    if (operands[0].kind() == Kind::Class && has_method(operands[0], name)) {
        const Overloads overloads = methods(operands[0], {name, span});
        const Values args(operands.begin() + 1, operands.end());
        if (const std::optional<Match> match = best_match(overloads, args)) {
            return invoke(*match, overloads, args, span);
        }
    }
    // Free operators, from where we are and from around the operands' classes.
    Overloads overloads{.name = {name, span}};
    for (const Scope* scope = scope_; scope; scope = scope->parent) {
        for (Function* function : scope->find(name).functions) {
            if (!function->is_method && std::ranges::count(overloads.functions, function) == 0) {
                overloads.functions.push_back(function);
            }
        }
    }
    add_associated_overloads(operands, overloads);
    const std::optional<Match> match = best_match(overloads, operands);
    return match ? std::optional(invoke(*match, overloads, operands, span)) : std::nullopt;
}

/// Containers, pairs and tuples compare element by element.
std::optional<Value> Interpreter::on_containers(std::string_view op, const Value& left, const Value& right, Span span) {
    const bool are_tuples =
        left.kind() == Kind::Pair && right.kind() == Kind::Pair && left->parts.size() == right->parts.size();
    if (!compares(op) ||
        !(are_tuples || (left->type == right->type && left->type->is_container() && !left->type->is_c_array()))) {
        return std::nullopt;
    }
    for (size_t i = 0; i < std::min(left->parts.size(), right->parts.size()); i++) {
        spend(span);
        const Value a = left.part(i, span);
        const Value b = right.part(i, span);
        if (op == "==" || op == "!=") {
            if (!truth(binary("==", a, b, span))) {
                return make_bool(op == "!=", span);
            }
        } else if (const bool less = truth(binary("<", a, b, span)); less || truth(binary("<", b, a, span))) {
            return make_bool(less == (op[0] == '<'), span);
        }
    }
    return make_bool(ordering_holds(op, left->parts.size() <=> right->parts.size()), span);
}

Value Interpreter::plain_operand(const Value& value) {
    if (value.kind() != Kind::Class || library_base(value->type)) {
        return as_library_base(value);
    }
    for (const HostType* to : {int_type(), plain_type(Kind::Expr), plain_type(Kind::String)}) {
        if (const std::optional<Match> match = conversion_operator(value, to, false)) {
            return invoke(*match, {.self = value}, {}, value.span);
        }
    }
    return value;
}

Value Interpreter::binary(std::string_view op, Value left, Value right, Span span) {
    span = placed(span);
    left = decay(std::move(left));
    right = decay(std::move(right));
    if (left->type->definition || right->type->definition) {
        if (std::optional<Value> result = overloaded_operator(op, {left, right}, span)) {
            return *result;
        }
    }
    const bool compares_enums = left.kind() == Kind::Enum && left->type == right->type && compares(op);
    if (compares_enums || (left->type->is_arithmetic() && right->type->is_arithmetic())) {
        return arithmetic(op, left, right, span);
    }
    const HostType* operand = plain_type(Kind::Operand);
    if (rank(left, operand) != Rank::None && rank(right, operand) != Rank::None) {
        return halide_binary(*this, builder_, op, convert(left, operand), convert(right, operand), span);
    }
    for (Value* text : {&left, &right}) {
        const HostType* type = (*text)->type;
        const bool holds_characters = (type->is_c_array() || type->is(Kind::Pointer)) && type->element() == char_type();
        const bool wants_text =
            left.kind() == Kind::Stream || left.kind() == Kind::String || right.kind() == Kind::String;
        *text = holds_characters && wants_text ? convert(*text, plain_type(Kind::Text)) : *text;
    }
    if (left.kind() == Kind::Stream && use_stream(*this, builder_, op, left, right)) {
        return left;
    }
    const auto is_piece = [](const Value& v) { return v->type->is_textual() || v->type == char_type(); };
    if ((left.kind() == Kind::String || right.kind() == Kind::String) && is_piece(left) && is_piece(right)) {
        if (op == "+") {
            return make_text(Kind::String, *streamed_text(left) + *streamed_text(right), span);
        }
        if (compares(op)) {
            return make_bool(ordering_holds(op, *streamed_text(left) <=> *streamed_text(right)), span);
        }
    }
    if (const std::optional<bool> same = halide_equal(left, right); same && (op == "==" || op == "!=")) {
        return make_bool(*same == (op == "=="), span);
    }
    if (std::optional<Value> result = on_pointers(op, left, right, span)) {
        return *result;
    }
    if (const std::optional<Value> overloaded = overloaded_operator(op, {left, right}, span)) {
        return *overloaded;
    }
    if (std::optional<Value> result = on_containers(op, left, right, span)) {
        return *result;
    }
    const Value plain_left = plain_operand(left);
    const Value plain_right = plain_operand(right);
    if (plain_left->type != left->type || plain_right->type != right->type) {
        return binary(op, plain_left, plain_right, span);
    }
    throw no_operator(op, left, right, span);
}

Value Interpreter::evaluate_logical(const Expression& e) {
    Value left = decay(evaluate(*e.operands[0]));
    const auto overloads_it = [&] {
        const std::string name = fmt::format("operator{}", e.text);
        Overloads associated{.name = {name}};
        add_associated_overloads({left}, associated);
        return has_method(left, name) || !associated.functions.empty() ||
               rank(left, plain_type(Kind::Operand)) != Rank::None;
    };
    if (is_symbolic(left->type) || (left.kind() == Kind::Class && overloads_it())) {
        return binary(e.text, std::move(left), evaluate(*e.operands[1]), e.span);
    }
    left = make_bool(truth(left), left.span);
    if (truth(left) == (e.text == "||")) {
        // With an Expr on the right it is Halide's operator, which evaluates both sides.
        const HostType* type = static_type(*e.operands[1]);
        if (!type || !is_symbolic(type)) {
            return {left.object, e.span};
        }
    }
    Value right = evaluate(*e.operands[1]);
    const bool is_staged = is_symbolic(right->type) ||
                           (right.kind() == Kind::Class && rank(right, plain_type(Kind::Operand)) != Rank::None);
    return is_staged ? binary(e.text, std::move(left), std::move(right), e.span) : make_bool(truth(right), e.span);
}

Value Interpreter::evaluate_binary(const Expression& e) {
    const std::string_view op = e.text;
    if (is_plain_operator(op)) {
        return boxed(binary_term(e), e.span);
    }
    if (op == ",") {
        const Value left = evaluate(*e.operands[0]);
        if (left.kind() == Kind::Class && has_method(left, "operator,")) {
            return call_method(left, {"operator,", e.span}, {evaluate(*e.operands[1])}, e.span);
        }
        warn_if_dropped(*e.operands[0], left);
        return evaluate(*e.operands[1]);
    }
    return op == ".*" ? call_member_pointer(e, {}) : op.back() == '=' ? evaluate_assignment(e) : evaluate_logical(e);
}

Value Interpreter::unary(std::string_view op, const Value& operand, Span span) {
    if (operand->type->definition) {
        if (std::optional<Value> result = overloaded_operator(op, {operand}, span)) {
            return *result;
        }
        if (const Value plain = plain_operand(operand); plain->type != operand->type) {
            return unary(op, plain, span);
        }
    }
    if (op.size() == 2) {
        if (operand.kind() == Kind::Number && operand.is_lvalue && !operand.is_const) {
            store(*operand.object,
                  compute(op.substr(1), as_term(operand), {int_type(), {Type::index(), 1}}, span).number, span);
            return operand;
        }
        if (operand.kind() != Kind::Number && operand.kind() != Kind::Pointer && operand.kind() != Kind::Text) {
            throw Rejection(span, "'{}' cannot be applied to '{}'", op, operand->type->name);
        }
        return assign(operand, binary(op.substr(1), operand, make_number(int_type(), {Type::index(), 1}, span), span),
                      span);
    }
    if (is_symbolic(operand->type) && op != "*") {
        return halide_unary(*this, builder_, op, operand, placed(span));
    }
    if (op == "!") {
        return make_bool(!truth(operand), span);
    }
    if (op == "*" && (operand.kind() == Kind::Pointer || operand.kind() == Kind::Callable)) {
        return operand.kind() == Kind::Pointer ? dereference(operand, 0, span) : operand;
    }
    if (op == "*" && (operand.kind() == Kind::Array || operand.kind() == Kind::Text)) {
        return element(operand, 0, span);
    }
    if (op == "*" || !operand->type->is_arithmetic()) {
        throw Rejection(span, "'{}' cannot be applied to '{}'", op, operand->type->name);
    }
    const Value factor = make_number(int_type(), {Type::index(), op == "+" ? 1 : -1}, span);
    return arithmetic(op == "~" ? "^" : "*", operand, factor, span);
}

Value Interpreter::evaluate_unary(const Expression& e) {
    if (e.text == "&") {
        return address_of(e);
    }
    const Value operand = evaluate(*e.operands[0]);
    if (e.kind == Expression::Kind::Prefix) {
        return unary(e.text, decay(operand), e.span);
    }
    if (operand->type->definition) {
        if (std::optional<Value> result = overloaded_operator(e.text, {operand, make(int_type(), e.span)}, e.span)) {
            return *result;
        }
    }
    Value before{copy(operand.object, e.span), e.span};
    unary(e.text, operand, e.span);
    return before;
}

} // namespace lw::front
