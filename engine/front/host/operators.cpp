// Operators on host values. Those with an Expr among their operands go on to Halide's.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/halide_values.h"
#include "engine/front/library/standard.h"

#include <algorithm>

namespace lw::front {
namespace {

bool compares(std::string_view op) {
    return op == "==" || op == "!=" || op == "<" || op == ">" || op == "<=" || op == ">=";
}

bool ordering_holds(std::string_view op, std::partial_ordering order) {
    if (op == "==" || op == "!=") {
        return std::is_eq(order) == (op == "==");
    }
    return (op.size() == 2 && std::is_eq(order)) || (op[0] == '<' ? std::is_lt(order) : std::is_gt(order));
}

std::partial_ordering order_of(Scalar a, Scalar b) {
    if (a.type.is_float()) {
        return a.to_double() <=> b.to_double();
    }
    return a.type.is_uint() ? static_cast<uint64_t>(a.payload) <=> static_cast<uint64_t>(b.payload)
                            : a.payload <=> b.payload;
}

double real_arithmetic(char op, double a, double b) {
    return op == '+' ? a + b : op == '-' ? a - b : op == '*' ? a * b : a / b;
}

/// Wraps on overflow. The divisor is not zero, and a shift is within the width.
uint64_t integer_arithmetic(char op, bool is_signed, int64_t a, int64_t b) {
    const auto left = static_cast<uint64_t>(a);
    const auto right = static_cast<uint64_t>(b);
    switch (op) {
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    case '/':
        return !is_signed ? left / right : b == -1 ? -left : a / b;
    case '%':
        return !is_signed ? left % right : b == -1 ? 0 : a % b;
    case '&':
        return left & right;
    case '|':
        return left | right;
    case '^':
        return left ^ right;
    case '<':
        return left << right;
    default:
        return is_signed ? a >> b : left >> right;
    }
}

Rejection no_operator(std::string_view op, const Value& left, const Value& right, Span span) {
    Rejection rejection(span, "'{}' cannot be applied to '{}' and '{}'", op, left->type->name, right->type->name);
    for (const Value* operand : {&left, &right}) {
        if (converts_in_halide((*operand)->type, plain_type(Kind::Stage)) || operand->kind() == Kind::ImageParam) {
            return std::move(rejection).note(operand->span, "to read a value, call this with coordinates");
        }
    }
    return rejection;
}

void require_assignable(const Value& target) {
    if (!target.is_lvalue || target.is_const || target.kind() == Kind::GeneratorParam) {
        throw Rejection(target.span, "this is {}, so it cannot be changed",
                        target.is_lvalue ? "constant" : "no variable");
    }
}

} // namespace

Value Interpreter::arithmetic(std::string_view op, const Value& left, const Value& right, Span span) {
    const bool shifts = op == "<<" || op == ">>";
    const HostType* type = shifts ? promoted_type(left->type) : common_type(left->type, right->type);
    const Scalar a = left->number.cast_to(type->number);
    const Scalar b = shifts ? right->number : right->number.cast_to(type->number);
    if (compares(op)) {
        return make_bool(ordering_holds(op, order_of(a, b)), span);
    }
    if (a.type.is_float() || b.type.is_float()) {
        if (std::string_view("+-*/").find(op[0]) == std::string_view::npos) {
            throw no_operator(op, left, right, span);
        }
        return make_number(type, Scalar::from_double(a.type, real_arithmetic(op[0], a.to_double(), b.to_double())),
                           span);
    }
    if ((op == "/" || op == "%") && b.payload == 0) {
        throw Rejection(span, "the host code divides by zero");
    }
    if (shifts && (b.payload < 0 || b.payload >= a.type.bits)) {
        throw Rejection(span, "the host code shifts '{}' by {}, which C++ leaves undefined", type->name, b.payload);
    }
    const uint64_t result = integer_arithmetic(op[0], a.type.is_int(), a.payload, b.payload);
    return make_number(type, Scalar::from_int(a.type, static_cast<int64_t>(result)), span);
}

std::optional<Value> Interpreter::on_pointers(std::string_view op, const Value& left, const Value& right, Span span) {
    if ((op == "==" || op == "!=") && (left.kind() == Kind::Null || right.kind() == Kind::Null)) {
        return make_bool((truth(left) == truth(right)) == (op == "=="), span);
    }
    if (left.kind() == Kind::Array && left->type->owners.empty()) {
        return on_pointers(op, make_pointer(left.object, 0, left.span), right, span);
    }
    if (left.kind() != Kind::Pointer) {
        return std::nullopt;
    }
    const auto target = [](const Value& p) { return p->extra.has_value() ? p->as<Pointee>().target.lock() : nullptr; };
    if ((op == "+" || op == "-") && right->type->is_arithmetic()) {
        const int64_t distance = static_cast<int32_t>(to_integer(right));
        const int64_t index = left->index + (op == "+" ? distance : -distance);
        if (!target(left) || left->index < 0 || index < 0 || index > std::ssize(target(left)->parts)) {
            throw Rejection(span, "this moves a pointer or iterator outside its array");
        }
        return make_pointer(target(left), index, span);
    }
    const Value other = rank(right, left->type) == Rank::Exact ? convert(right, left->type) : right;
    if (other->type != left->type || (!compares(op) && op != "-")) {
        return std::nullopt;
    }
    if (op == "-") {
        const Type type = Type::signed_int(64);
        return make_number(number_type(type), {type, left->index - other->index}, span);
    }
    const auto place = [&](const Value& p) {
        const Ref whole = target(p);
        const bool at_element = whole && p->index >= 0 && p->index < std::ssize(whole->parts);
        return at_element ? whole->parts[p->index] : whole;
    };
    const bool same = target(left) == target(other);
    const std::partial_ordering order = same                          ? left->index <=> other->index
                                        : place(left) == place(other) ? std::partial_ordering::equivalent
                                                                      : std::partial_ordering::unordered;
    return make_bool(ordering_holds(op, order), span);
}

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
    const auto add_from = [&](const Scope* scope) {
        for (; scope; scope = scope->parent) {
            for (Function* function : scope->find(name).functions) {
                if (!function->is_method && std::ranges::count(overloads.functions, function) == 0) {
                    overloads.functions.push_back(function);
                }
            }
        }
    };
    add_from(scope_);
    for (const Value& operand : operands) {
        add_from(operand->type->definition ? &operand->type->definition->scope : nullptr);
    }
    const std::optional<Match> match = best_match(overloads, operands);
    return match ? std::optional(invoke(*match, overloads, operands, span)) : std::nullopt;
}

Value Interpreter::binary(std::string_view op, Value left, Value right, Span span) {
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
    if (left.kind() == Kind::Stream && op == "<<") {
        builder_.print(streamed_text(right));
        return left;
    }
    const auto is_piece = [](const Value& v) { return v->type->is_textual() || v->type == char_type(); };
    if ((left.kind() == Kind::String || right.kind() == Kind::String) && is_piece(left) && is_piece(right)) {
        if (op == "+") {
            return make_text(Kind::String, streamed_text(left) + streamed_text(right), span);
        }
        if (compares(op)) {
            return make_bool(ordering_holds(op, left->text <=> right->text), span);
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
    throw no_operator(op, left, right, span);
}

Value Interpreter::assign(const Value& target, Value value, Span span) {
    if (target.kind() == Kind::FuncRef || target.kind() == Kind::Output) {
        return halide_assign(*this, builder_, "", target, std::move(value), span);
    }
    if (target.kind() == Kind::Class && has_method(target, "operator=")) {
        return call_method(target, {"operator=", span}, {std::move(value)}, span);
    }
    require_assignable(target);
    const Ref source = own(convert(std::move(value), target->type));
    overwrite(*target.object, *source);
    return target;
}

Value Interpreter::compound_assign(std::string_view op, const Value& target, Value value, Span span) {
    if (target->type->definition || value->type->definition) {
        if (std::optional<Value> result = overloaded_operator(op, {target, value}, span)) {
            return *result;
        }
    }
    op.remove_suffix(1);
    if (target.kind() != Kind::FuncRef) {
        require_assignable(target);
    }
    if (target.kind() == Kind::FuncRef || target.kind() == Kind::Expr) {
        return halide_assign(*this, builder_, op, target, std::move(value), span);
    }
    return assign(target, binary(op, target, std::move(value), span), span);
}

Value Interpreter::evaluate_logical(const Expression& e) {
    Value left = decay(evaluate(*e.operands[0]));
    if (is_symbolic(left->type) || left.kind() == Kind::Class) {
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
    return is_symbolic(right->type) ? binary(e.text, std::move(left), std::move(right), e.span)
                                    : make_bool(truth(right), e.span);
}

Value Interpreter::evaluate_binary(const Expression& e) {
    const std::string_view op = e.text;
    if (op == "&&" || op == "||") {
        return evaluate_logical(e);
    }
    if (op.back() != '=' || compares(op)) {
        Value left = evaluate(*e.operands[0]);
        Value right = evaluate(*e.operands[1]);
        return op == "," ? right : binary(op, std::move(left), std::move(right), e.span);
    }
    Value value = evaluate(*e.operands[1]);
    const Value target = evaluate(*e.operands[0]);
    if (op != "=") {
        return compound_assign(op, target, std::move(value), e.span);
    }
    Value result = assign(target, std::move(value), e.span);
    if (const Name& name = e.operands[0]->name; !name.parts.empty()) {
        builder_.name(*target.object, name.last().text, name.span);
    }
    return result;
}

Value Interpreter::address_of(const Expression& e) {
    const Expression& operand = *e.operands[0];
    if (operand.kind == Expression::Kind::Index) {
        const Value owner = evaluate(*operand.operands[0]);
        const Value start = owner->type->is_sequence() ? make_pointer(owner.object, 0, e.span) : owner;
        return binary("+", start, evaluate(*operand.operands[1]), e.span);
    }
    Value value = evaluate(operand);
    if (!value.is_lvalue && value.kind() != Kind::Callable) {
        throw Rejection(e.span, "this is no variable, so it has no address");
    }
    return value.is_lvalue ? make_pointer(value.object, -1, e.span) : value;
}

Value Interpreter::unary(std::string_view op, const Value& operand, Span span) {
    if (is_symbolic(operand->type) && op != "*") {
        return halide_unary(*this, builder_, op, operand, span);
    }
    if (op == "!") {
        return make_bool(!truth(operand), span);
    }
    if (op == "*" && (operand.kind() == Kind::Pointer || operand.kind() == Kind::Callable)) {
        return operand.kind() == Kind::Pointer ? dereference(operand, 0, span) : operand;
    }
    if (op == "*" && operand.kind() == Kind::Array) {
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
    Value operand = evaluate(*e.operands[0]);
    const bool is_postfix = e.kind == Expression::Kind::Postfix;
    if (operand->type->definition) {
        const Values operands = is_postfix ? Values{operand, make(int_type(), e.span)} : Values{operand};
        if (std::optional<Value> result = overloaded_operator(e.text, operands, e.span)) {
            return *result;
        }
    }
    if (e.text.size() == 1) {
        return unary(e.text, decay(std::move(operand)), e.span);
    }
    if (operand.kind() != Kind::Number && operand.kind() != Kind::Pointer) {
        throw Rejection(e.span, "'{}' cannot be applied to '{}'", e.text, operand->type->name);
    }
    const Value result = is_postfix ? Value{copy(*operand.object, e.span), e.span} : operand;
    const Value one = make_number(int_type(), {Type::index(), 1}, e.span);
    assign(operand, binary(e.text.substr(1), operand, one, e.span), e.span);
    return result;
}

} // namespace lw::front
