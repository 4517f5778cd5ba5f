// Which values suit which types, and turning them into those.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/halide_values.h"

#include <algorithm>

namespace lw::front {
namespace {

/// The conversions that C++ makes without calling anything.
Rank standard_rank(const HostType* from, const HostType* to) {
    if (from == to || to->is(Kind::Any) || (to->is(Kind::AnyNumber) && from->is_arithmetic())) {
        return Rank::Exact;
    }
    if (from->is_arithmetic() && to->is(Kind::Number)) {
        const bool widens_float = from->number.is_float() && to->number == Type::floating(64);
        return widens_float || promoted_type(from) == to ? Rank::Promotion : Rank::Conversion;
    }
    if (from->is(Kind::Array) && from->owners.empty() && to->is(Kind::Pointer) && from->element() == to->element()) {
        return Rank::Exact;
    }
    const auto may_be_null = [](const HostType* type) { return type->is(Kind::Pointer) || type->is(Kind::Text); };
    const bool from_null = from->is(Kind::Null) && (may_be_null(to) || to->is(Kind::Callable));
    return from_null || (may_be_null(from) && to == number_type(Type::boolean())) ? Rank::Conversion : Rank::None;
}

bool takes_as_many_arguments(const Object& callable, const HostType* signature) {
    if (!callable.extra.has_value() || signature->arguments.empty()) {
        return true;
    }
    return std::ranges::any_of(callable.as<Closure*>()->functions, [&](const Function* function) {
        return function->declaration->parameters.size() + 1 >= signature->arguments.size();
    });
}

bool is_aggregate(const HostType* type) {
    return type->is(Kind::Array) || type->is(Kind::Pair) || type->is(Kind::Range) ||
           (type->is(Kind::Class) && type->definition->constructors.empty());
}

/// Of an aggregate or a vector. Nothing past the last.
const HostType* type_of_part(const HostType* type, size_t index) {
    if (type->is_sequence()) {
        return type->length < 0 || static_cast<int64_t>(index) < type->length ? type->element() : nullptr;
    }
    if (type->is(Kind::Class)) {
        return index < type->definition->fields.size() ? type->definition->fields[index].type : nullptr;
    }
    return index < type->arguments.size() ? type->arguments[index] : nullptr;
}

} // namespace

Value Interpreter::decay(Value value) {
    if (value.kind() == Kind::GeneratorParam) {
        return {value->parts[0], value.span, false, true};
    }
    return value;
}

Interpreter::Overloads Interpreter::constructors(const HostType* type, Span span, bool with_explicit) {
    Overloads overloads{.name = {type->name, span}, .type = type};
    if (type->is(Kind::Class)) {
        for (Function* constructor : type->definition->constructors) {
            if (with_explicit || !constructor->declaration->is_explicit) {
                overloads.functions.push_back(constructor);
            }
        }
    } else if (!type->owners.empty() && !type->is(Kind::Enum)) {
        if (const ApiName* api = find_api(std::span(type->owners).first(1), type->owners[0])) {
            require_supported(*api, span);
            overloads.library = api->overloads;
        }
    }
    return overloads;
}

const Function* Interpreter::conversion_operator(const Value& value, const HostType* to, bool is_explicit) {
    if (value.kind() != Kind::Class) {
        return nullptr;
    }
    to = to->is(Kind::Operand) ? plain_type(Kind::Expr) : to;
    const Function* best = nullptr;
    Rank best_rank = Rank::None;
    for (const Function* function : value->type->definition->conversions) {
        const Inner inner(*this, function->scope);
        const Rank found = standard_rank(concrete_type(*function->declaration->result), to);
        if (found < best_rank && (is_explicit || !function->declaration->is_explicit)) {
            best = function;
            best_rank = found;
        }
    }
    return best;
}

Rank Interpreter::rank(const Value& value, const HostType* to, bool allow_user) {
    const HostType* from = value->type;
    if (const Rank standard = standard_rank(from, to); standard != Rank::None) {
        return standard;
    }
    if (from->is(Kind::Braces)) {
        spend(value.span);
        return allow_user ? rank_braces(value->as<Values>(), to) : Rank::None;
    }
    if (from->is(Kind::Expr) && to->is(Kind::Operand)) {
        return Rank::Exact;
    }
    if (!allow_user) {
        return Rank::None;
    }
    const bool converts =
        converts_in_halide(from, to) ||
        (from->is(Kind::GeneratorParam) && standard_rank(from->element(), to) != Rank::None) ||
        (from->is(Kind::Text) && to->is(Kind::String)) ||
        (from->is(Kind::Callable) && to->is(Kind::Callable) && takes_as_many_arguments(*value.object, to)) ||
        conversion_operator(value, to, false) ||
        (to->is(Kind::Class) && best_match(constructors(to, value.span, false), {value}, false));
    return converts ? Rank::User : Rank::None;
}

Rank Interpreter::rank_braces(const Values& elements, const HostType* to) {
    if (elements.size() == 1 && elements[0]->type == to) {
        return Rank::Exact;
    }
    if (to->is(Kind::Vector) || is_aggregate(to)) {
        const bool needs_all = !elements.empty() && (to->is(Kind::Pair) || to->is(Kind::Range));
        Rank worst = needs_all && elements.size() != to->arguments.size() ? Rank::None : Rank::Exact;
        for (size_t i = 0; i < elements.size() && worst != Rank::None; i++) {
            const HostType* part = type_of_part(to, i);
            worst = std::max(worst, part ? rank(elements[i], part) : Rank::None);
        }
        // `std::array` may be given a second pair of braces.
        const bool doubled = to->is(Kind::Array) && elements.size() == 1 && elements[0].kind() == Kind::Braces;
        return worst == Rank::None && doubled ? rank(elements[0], to) : worst;
    }
    if (elements.size() == 1 && elements[0].kind() != Kind::Braces && rank(elements[0], to) != Rank::None) {
        return Rank::User;
    }
    const Overloads overloads = constructors(to, {}, true);
    const bool is_plain = overloads.functions.empty() && overloads.library.empty();
    return (is_plain ? elements.empty() : best_match(overloads, elements).has_value()) ? Rank::User : Rank::None;
}

Value Interpreter::fill_aggregate(const HostType* type, const Values& elements, Span span) {
    if (type->is(Kind::Array) && type->length < 0) {
        type = types_.array_of(type->element(), std::ssize(elements), false);
    }
    Value result = make(type, span);
    for (const Value& element : elements) {
        const HostType* part = type_of_part(type, result->parts.size());
        if (!part) {
            throw Rejection(element.span, "'{}' has room for only {} values", type->name, result->parts.size());
        }
        result->parts.push_back(own(convert(element, part)));
    }
    if (type->is(Kind::Class)) {
        initialise_fields(result.object, nullptr, span);
    }
    while (const HostType* part = type->is(Kind::Vector) ? nullptr : type_of_part(type, result->parts.size())) {
        result->parts.push_back(construct(part, {}, span).object);
    }
    return result;
}

Value Interpreter::convert_braces(const Value& list, const HostType* to) {
    spend(list.span);
    const auto& elements = list->as<Values>();
    const bool is_copy = elements.size() == 1 && elements[0]->type == to;
    if (is_copy || !(to->is(Kind::Vector) || is_aggregate(to))) {
        return construct(to, elements, list.span);
    }
    if (to->is(Kind::Array) && elements.size() == 1 && elements[0].kind() == Kind::Braces &&
        rank(elements[0], to->element()) == Rank::None) {
        return convert_braces(elements[0], to);
    }
    if (!elements.empty() && elements.size() < to->arguments.size()) {
        throw Rejection(list.span, "'{}' needs {} values", to->name, to->arguments.size());
    }
    return fill_aggregate(to, elements, list.span);
}

Value Interpreter::convert(Value value, const HostType* to) {
    const HostType* from = value->type;
    const Span span = value.span;
    if (from == to || to->is(Kind::Any)) {
        return value;
    }
    if (from->is(Kind::Braces)) {
        return convert_braces(value, to->is(Kind::Operand) ? plain_type(Kind::Expr) : to);
    }
    if (rank(value, to) == Rank::None) {
        throw mismatch(value, to);
    }
    if (const Function* function = conversion_operator(value, to, false)) {
        return convert(invoke_function({function}, value.object, {}, span), to);
    }
    if (to->is(Kind::Operand) || to->is(Kind::AnyNumber)) {
        return decay(std::move(value));
    }
    if (converts_in_halide(from, to)) {
        return convert_in_halide(*this, builder_, value, to);
    }
    if (to->is(Kind::Class)) {
        const Overloads overloads = constructors(to, span, false);
        return invoke(*best_match(overloads, {value}, false), overloads, {value}, span);
    }
    if (from->is(Kind::GeneratorParam)) {
        return convert(decay(std::move(value)), to);
    }
    if (to->is(Kind::Number)) {
        return from->is_arithmetic() ? make_number(to, value->number, span) : make_bool(truth(value), span);
    }
    if (from->is(Kind::Array)) {
        return make_pointer(value.object, 0, span);
    }
    // What is left keeps its contents: text, a callable, or nothing at all from `nullptr`.
    Value result{own(std::move(value)), span};
    result->type = to;
    return result;
}

Value Interpreter::convert_explicitly(Value value, const HostType* to, Span span) {
    const auto is_number = [](const HostType* type) { return type->is(Kind::Number) || type->is(Kind::Enum); };
    if (to->is(Kind::Void)) {
        return make(to, span);
    }
    if (const Value inner = decay(value); is_number(to) && is_number(inner->type)) {
        if (to->is(Kind::Enum) && !to->definition && to != inner->type) {
            throw unsupported(span, fmt::format("casting a number to '{}'", to->name));
        }
        return make_number(to, inner->number, span);
    }
    if (const Function* function = conversion_operator(value, to, true)) {
        return convert(invoke_function({function}, value.object, {}, span), to);
    }
    return convert(std::move(value), to);
}

bool Interpreter::truth(const Value& value) {
    switch (value.kind()) {
    case Kind::Number:
        return value->number.to_double() != 0;
    case Kind::Pointer:
    case Kind::Callable:
    case Kind::Null:
        return value->extra.has_value();
    case Kind::Text:
        return value->index >= 0;
    default:
        return truth(convert_explicitly(value, number_type(Type::boolean()), value.span));
    }
}

int64_t Interpreter::to_integer(const Value& value) {
    const Value number = decay(value);
    if (!number->type->is_arithmetic() || number->number.type.is_float()) {
        throw mismatch(value, int_type());
    }
    return number->number.payload;
}

} // namespace lw::front
