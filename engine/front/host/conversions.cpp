// Which values suit which types, and turning them into those.

#include "engine/front/host/interpreter.h"
#include "engine/front/host/templates/deduction.h"
#include "engine/front/library/api.h"
#include "engine/front/library/halide_values.h"
#include "engine/front/library/standard/standard.h"

#include <algorithm>

namespace lw::front {
namespace {

bool holds_text(const HostType* type) {
    return (type->is_c_array() || type->is(Kind::Pointer)) && type->element() == char_type();
}

/// A nearer base is the better one.
Rank rank_as_base(const HostType* from, const HostType* to) {
    const int distance = distance_to_base(from, to);
    return distance < 0 ? Rank::None : distance <= 1 ? Rank::Promotion : Rank::Conversion;
}

/// The conversions that C++ makes without calling anything.
Rank standard_rank(const HostType* from, const HostType* to) {
    if (from == to || to->is(Kind::Any) || (to->is(Kind::AnyNumber) && from->is_arithmetic())) {
        return Rank::Exact;
    }
    if (from->is_arithmetic() && to->is(Kind::Number)) {
        const bool widens_float = from->number.is_float() && to->number == Type::floating(64);
        return widens_float || promoted_type(from) == to ? Rank::Promotion : Rank::Conversion;
    }
    if ((from->is_c_array() && to->is(Kind::Pointer) && from->element() == to->element()) ||
        (holds_text(from) && to->is(Kind::Text))) {
        return Rank::Exact;
    }
    const bool points = from->is(Kind::Pointer) || from->is_c_array();
    if (points && ((to->is(Kind::Pointer) && to->element()->is(Kind::Void)) ||
                   (from->element() == char_type() && to->is(Kind::Text)))) {
        return to->is(Kind::Text) ? Rank::Exact : Rank::Conversion;
    }
    if (from->is_c_array() && to->is(Kind::Pointer)) {
        return rank_as_base(from->element(), to->element());
    }
    if (from->is(Kind::Class) || (from->is(Kind::Pointer) && to->is(Kind::Pointer))) {
        return from->is(Kind::Class) ? rank_as_base(from, to) : rank_as_base(from->element(), to->element());
    }
    const auto may_be_null = [](const HostType* type) { return type->is(Kind::Pointer) || type->is(Kind::Text); };
    const bool from_null = from->is(Kind::Null) && (may_be_null(to) || to->is(Kind::Callable) || to->is(Kind::Stream));
    return from_null || ((may_be_null(from) || from->is_c_array()) && to == number_type(Type::boolean()))
               ? Rank::Conversion
               : Rank::None;
}

bool takes_as_many_arguments(const Object& callable, const HostType* signature) {
    if (!callable.extra.has_value() || signature->arguments.empty()) {
        return true;
    }
    const size_t count = signature->arguments.size() - 1;
    return std::ranges::any_of(callable.as<Closure*>()->functions, [&](const Function* function) {
        const std::vector<Declarator>& parameters = function->declaration->parameters;
        return function->declaration->is_variadic() || parameters.size() == count ||
               (parameters.size() > count && !parameters[count].initializer.arguments.empty());
    });
}

/// As in `float* p = 0`.
bool is_null_constant(const Value& value, const HostType* to) {
    return value->type == int_type() && value->number.payload == 0 && !value.is_lvalue && to->is(Kind::Pointer);
}

Values parts_of(const Value& value) {
    Values parts;
    for (size_t i = 0; i < value->parts.size(); i++) {
        parts.push_back(value.part(i, value.span));
        parts.back().is_lvalue = value.is_lvalue || value->type->owners[0] == "tie";
    }
    return parts;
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

std::optional<Interpreter::Match> Interpreter::conversion_operator(const Value& value, const HostType* to,
                                                                   bool is_explicit) {
    if (value.kind() != Kind::Class) {
        return std::nullopt;
    }
    to = to->is(Kind::Operand) ? plain_type(Kind::Expr) : to;
    std::optional<Match> best;
    Rank best_rank = Rank::None;
    for (const Function* function : value->type->definition->conversions) {
        const FunctionSyntax& syntax = *function->declaration;
        const Inner inner(*this, function->scope);
        Match match{function};
        Deduction deduction(syntax.template_parameters);
        if ((syntax.is_explicit && !is_explicit) || !deduction.match(*syntax.result, to) ||
            !bind_template_parameters(match, deduction)) {
            continue;
        }
        if (const Rank found = standard_rank(concrete_type(*syntax.result), to); found < best_rank) {
            best = std::move(match);
            best_rank = found;
        }
    }
    for (size_t i = 0; !best && i < std::min(value->type->definition->base_count, value->parts.size()); i++) {
        best = conversion_operator(value.part(i, value.span), to, is_explicit);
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
        return allow_user ? rank_list(value, to) : Rank::None;
    }
    if (from->is(Kind::Expr) && to->is(Kind::Operand)) {
        return Rank::Exact;
    }
    if (const Value base = library_base(from) ? as_library_base(value) : value; base->type != from) {
        if (const Rank of_base = rank(base, to, allow_user); of_base != Rank::None) {
            return std::max(of_base, Rank::Conversion);
        }
    }
    if (!allow_user) {
        return Rank::None;
    }
    if (from->is(Kind::Pair) && to->is(Kind::Pair) && value->parts.size() == to->arguments.size()) {
        return rank_braces(parts_of(value), to) == Rank::None ? Rank::None : Rank::User;
    }
    const bool converts =
        converts_in_halide(from, to) ||
        (from->is(Kind::GeneratorParam) && standard_rank(from->element(), to) != Rank::None) ||
        ((from->is(Kind::Text) || holds_text(from)) && to->is(Kind::String)) ||
        (from->is(Kind::Text) && holds_text(to)) || is_null_constant(value, to) ||
        (to->is(Kind::Callable) && has_method(value, "operator()")) ||
        (from->is(Kind::Callable) && to->is(Kind::Callable) && takes_as_many_arguments(*value.object, to)) ||
        conversion_operator(value, to, false) ||
        (to->is(Kind::Class) && best_match(constructors(to, value.span, false), {value}, false));
    return converts ? Rank::User : Rank::None;
}

Value Interpreter::convert(Value value, const HostType* to) {
    const HostType* from = value->type;
    const Span span = value.span;
    if (from == to || to->is(Kind::Any)) {
        return value;
    }
    warn_if_unset(*value.object, span);
    if (from->is(Kind::Number) && to->is(Kind::Number)) {
        return make_number(to, value->number, span);
    }
    if (from->is(Kind::Braces)) {
        return convert_braces(value, to->is(Kind::Operand) ? plain_type(Kind::Expr) : to);
    }
    if (rank(value, to) == Rank::None) {
        throw mismatch(value, to);
    }
    if (from->is(Kind::Class)) {
        if (const Ref base = base_part(value.object, to)) {
            return {base, span, value.is_lvalue, value.is_const, !value.is_lvalue};
        }
        if (const Value base = as_library_base(value); base->type != from && rank(base, to) != Rank::None) {
            return convert(base, to);
        }
    }
    if (const std::optional<Match> match = conversion_operator(value, to, false)) {
        return convert(invoke(*match, {.self = value}, {}, span), to);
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
    return convert_standard(std::move(value), to);
}

/// Between the types of C++ and its library.
Value Interpreter::convert_standard(Value value, const HostType* to) {
    const HostType* from = value->type;
    const Span span = value.span;
    if (to->is(Kind::Number)) {
        return from->is_arithmetic() ? make_number(to, value->number, span) : make_bool(truth(value), span);
    }
    if (holds_text(from) && to->is(Kind::Text) && !truth(value)) {
        return make(to, span);
    }
    if (holds_text(from) && to->is_textual()) {
        std::string text;
        for (int64_t i = 0; !from->is_c_array() || i < std::ssize(value->parts); i++) {
            const Value character = from->is_c_array() ? element(value, i, span) : dereference(value, i, span);
            if (character->number.payload == 0) {
                break;
            }
            text += static_cast<char>(character->number.payload);
        }
        return make_text(to->kind, std::move(text), span);
    }
    if (from->is(Kind::Number) || (from->is(Kind::Null) && to->is(Kind::Stream))) {
        return make(to, span);
    }
    if (to->is(Kind::Pointer) && (to->element()->is(Kind::Void) || from->is(Kind::Text)) && !from->is(Kind::Null)) {
        return cast_pointer(value, to, span);
    }
    if (holds_text(to) && to->is(Kind::Array)) {
        Values characters;
        for (int64_t i = 0; i <= std::ssize(value->text); i++) {
            characters.push_back(element(value, i, span));
        }
        return fill_aggregate(to, characters, span);
    }
    if (from->is(Kind::Array)) {
        return convert(make_pointer(value.object, 0, span), to);
    }
    if (from->is(Kind::Pair)) {
        return fill_aggregate(to, parts_of(value), span);
    }
    if (from->is(Kind::Pointer) && truth(value)) {
        return make_pointer(base_part(dereference(value, 0, span).object, to->element()), -1, span);
    }
    if (to->is(Kind::Callable) && has_method(value, "operator()")) {
        value = call_standard("__as_function", {value}, span);
    }
    // What is left keeps its contents: text, a callable, or nothing at all from a null pointer.
    Value result{own(std::move(value)), span};
    result->type = to;
    return result;
}

/// From a base to the class that the object really has. With `may_fail`, it gives no object if it has another.
Value Interpreter::cast_down(const Value& value, const HostType* to, bool may_fail, Span span) {
    for (Ref whole = value.object; whole; whole = derived_part(*whole)) {
        if (const Ref part = base_part(whole, to)) {
            return {part, span, true, value.is_const};
        }
    }
    if (!may_fail) {
        throw Rejection(span, "this '{}' is not part of a '{}'", value->type->name, to->name);
    }
    return {};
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
    if (const std::optional<Match> match = conversion_operator(value, to, true)) {
        return convert(invoke(*match, {.self = value}, {}, span), to);
    }
    const bool points = value.kind() == Kind::Pointer || value->type->is_c_array() || value.kind() == Kind::Text;
    if (points && (to->is(Kind::Pointer) || to->is(Kind::Text)) && rank(value, to) == Rank::None) {
        return cast_pointer(value, to, span);
    }
    if (points && to->is(Kind::Number) && !to->number.is_bool()) {
        throw unsupported(span, "turning a pointer into a number");
    }
    return convert(std::move(value), to);
}

bool Interpreter::truth(const Value& value) {
    switch (value.kind()) {
    case Kind::Number:
        warn_if_unset(*value.object, value.span);
        return value->number.to_double() != 0;
    case Kind::Array:
        return value->type->is_c_array() || truth(convert(value, number_type(Type::boolean())));
    case Kind::Pointer:
    case Kind::Callable:
    case Kind::Null:
        return value->extra.has_value();
    case Kind::Text:
        return value->index >= 0;
    case Kind::Stream:
        return !stream_has_failed(*value.object);
    default:
        if (const Value base = as_library_base(value); base.kind() == Kind::Stream) {
            return truth(base);
        }
        return truth(convert_explicitly(value, number_type(Type::boolean()), value.span));
    }
}

int64_t Interpreter::to_integer(const Value& value) {
    const Value number = plain_operand(decay(value));
    if (!number->type->is_arithmetic() || number->number.type.is_float()) {
        throw mismatch(value, int_type());
    }
    warn_if_unset(*number.object, value.span);
    return number->number.payload;
}

} // namespace lw::front
