// Arithmetic on host numbers. Loops consist mostly of it, so what lies between two operators gets no object.

#include "engine/front/host/numbers.h"

#include "engine/front/host/interpreter.h"
#include "engine/front/host/recovery/advice.h"
#include "engine/front/library/builder.h"

namespace lw::front {
namespace {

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

Scalar converted(Scalar value, Type to) {
    return value.type == to ? value : value.cast_to(to);
}

Scalar literal_value(const NumberLiteral& literal) {
    constexpr Type types[] = {Type::signed_int(32),   Type::unsigned_int(32), Type::signed_int(64),
                              Type::unsigned_int(64), Type::floating(32),     Type::floating(64)};
    const Type type = types[static_cast<size_t>(literal.kind)];
    return type.is_float() ? Scalar::from_double(type, literal.real)
                           : Scalar{type, static_cast<int64_t>(literal.integer)};
}

} // namespace

bool ordering_holds(std::string_view op, std::partial_ordering order) {
    if (op[0] == '=' || op[0] == '!') {
        return std::is_eq(order) == (op[0] == '=');
    }
    return (op.size() == 2 && std::is_eq(order)) || (op[0] == '<' ? std::is_lt(order) : std::is_gt(order));
}

Value Interpreter::evaluate_number(const Expression& e) {
    const Scalar value = literal_value(e.number);
    return make_number(number_type(value.type), value, e.span);
}

void Interpreter::warn_if_unset(Object& object, Span span) {
    if (std::exchange(object.is_unset, false) && span && failures_ == 0) {
        builder_.warn(
            span, "this variable is read before it is given a value; here it is 0, but with g++ it may be anything");
    }
}

void Interpreter::store(Object& target, Scalar value, Span span) {
    target.number = converted(value, target.type->number);
    target.is_unset = false;
    target.is_poisoned = false;
    if (target.width != 0) {
        const int unused = 64 - target.width;
        const uint64_t bits = static_cast<uint64_t>(target.number.payload) << unused;
        const bool is_signed = target.number.type.is_int() && target.type->is(Kind::Number);
        target.number.payload = is_signed ? static_cast<int64_t>(bits) >> unused : static_cast<int64_t>(bits >> unused);
    }
    if (target.extra.has_value()) {
        write_overlay(target, span);
    }
}

Interpreter::Term Interpreter::as_term(Value value) {
    if (value.kind() != Kind::Number) {
        return {.value = std::move(value)};
    }
    warn_if_unset(*value.object, value.span);
    // A bit-field is promoted by the values that it can hold.
    if (value->width != 0 && value->width < 32) {
        return {int_type(), {Type::index(), value->number.payload}};
    }
    return {value->type, value->number, std::move(value)};
}

Value Interpreter::boxed(Term term, Span span) {
    return term.value.object ? std::move(term.value) : make_number(term.type, term.number, span);
}

Interpreter::Term Interpreter::compute(std::string_view op, const Term& left, const Term& right, Span span) {
    const bool shifts = op.size() == 2 && op[0] == op[1] && op[0] != '=';
    const bool is_alike = left.type == right.type && left.type->is(Kind::Number) && left.type->number.bits >= 32;
    const HostType* type = is_alike ? left.type
                           : shifts ? promoted_type(left.type)
                                    : common_type(left.type, right.type);
    const Scalar a = converted(left.number, type->number);
    const Scalar b = shifts ? right.number : converted(right.number, type->number);
    if (compares(op)) {
        return {number_type(Type::boolean()), {Type::boolean(), ordering_holds(op, order_of(a, b)) ? 1 : 0}};
    }
    if (a.type.is_float() || b.type.is_float()) {
        if (op[0] != '+' && op[0] != '-' && op[0] != '*' && op[0] != '/') {
            throw Rejection(placed(span), "'{}' cannot be applied to '{}' and '{}'", op, left.type->name,
                            right.type->name);
        }
        return {type, Scalar::from_double(a.type, real_arithmetic(op[0], a.to_double(), b.to_double()))};
    }
    if ((op[0] == '/' || op[0] == '%') && b.payload == 0) {
        throw Rejection(placed(span), "the host code divides by zero");
    }
    if (shifts && (b.payload < 0 || b.payload >= a.type.bits)) {
        throw Rejection(placed(span), "the host code shifts '{}' by {}, which C++ leaves undefined", type->name,
                        b.payload);
    }
    const uint64_t result = integer_arithmetic(op[0], a.type.is_int(), a.payload, b.payload);
    return {type, Scalar::from_int(a.type, static_cast<int64_t>(result))};
}

Value Interpreter::arithmetic(std::string_view op, const Value& left, const Value& right, Span span) {
    const auto term = [&](const Value& value) {
        return value.kind() == Kind::Number ? as_term(value) : Term{value->type, value->number};
    };
    return boxed(compute(op, term(left), term(right), span), span);
}

Interpreter::Term Interpreter::evaluate_term(const Expression& e) {
    if (e.kind == Expression::Kind::Number) {
        steps_++;
        const Scalar value = literal_value(e.number);
        return {number_type(value.type), value};
    }
    if (e.kind == Expression::Kind::Binary && is_plain_operator(e.text)) {
        spend(e.span);
        return binary_term(e);
    }
    if (e.kind == Expression::Kind::Name && e.name.parts.size() == 1 && !e.name.global) {
        const Entity* local = scope_->local_variable(e.name.parts[0].text);
        const Object* object = local ? local->object.get() : nullptr;
        if (object && object->type->is(Kind::Number) && !object->is_poisoned && !object->is_unset) {
            steps_++;
            return {object->type, object->number, {local->object, e.span, true, local->type.is_const}};
        }
    }
    Value value = evaluate(e);
    // What follows `>>` may be about to get its first value.
    return value->is_unset ? Term{.value = std::move(value)} : as_term(std::move(value));
}

Interpreter::Term Interpreter::binary_term(const Expression& e) {
    Term left = evaluate_term(*e.operands[0]);
    Term right = evaluate_term(*e.operands[1]);
    const bool is_staged = left.value.object && left.value.kind() == Kind::Expr;
    if (std::optional<Diagnostic> warning = e.text == "/" ? advice().vanishing_quotient(e)
                                            : is_staged   ? advice().chained_comparison(e)
                                                          : std::nullopt) {
        builder_.warn(std::move(*warning));
    }
    if (left.type && right.type) {
        return compute(e.text, left, right, e.span);
    }
    return as_term(binary(e.text, boxed(std::move(left), e.operands[0]->span),
                          boxed(std::move(right), e.operands[1]->span), e.span));
}

} // namespace lw::front
