// Which values suit which types, and turning them into those.

#include "engine/front/host/deduction.h"
#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/halide_values.h"
#include "engine/front/library/standard/standard.h"

#include <algorithm>

namespace lw::front {
namespace {

bool holds_text(const HostType* type) {
    return type->is_c_array() && type->element() == char_type();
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
    if (from->is(Kind::Class) || (from->is(Kind::Pointer) && to->is(Kind::Pointer))) {
        return from->is(Kind::Class) ? rank_as_base(from, to) : rank_as_base(from->element(), to->element());
    }
    const auto may_be_null = [](const HostType* type) { return type->is(Kind::Pointer) || type->is(Kind::Text); };
    const bool from_null = from->is(Kind::Null) && (may_be_null(to) || to->is(Kind::Callable));
    return from_null || (may_be_null(from) && to == number_type(Type::boolean())) ? Rank::Conversion : Rank::None;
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

bool is_aggregate(const HostType* type) {
    return type->is(Kind::Array) || type->is(Kind::Pair) || type->is(Kind::Range) ||
           (type->is(Kind::Class) && !type->definition->constructs_as &&
            std::ranges::all_of(type->definition->constructors,
                                [](const Function* f) { return f->declaration->is_defaulted; }));
}

/// It takes any number of elements from braces.
bool is_list(const HostType* type) {
    return type->is(Kind::Vector) || type->is(Kind::Map);
}

Values parts_of(const Value& value) {
    Values parts;
    for (size_t i = 0; i < value->parts.size(); i++) {
        parts.push_back(value.part(i, value.span));
    }
    return parts;
}

bool takes_list(const Function* constructor) {
    const std::vector<Declarator>& parameters = constructor->declaration->parameters;
    return !parameters.empty() && !parameters[0].type->name.parts.empty() &&
           parameters[0].type->name.last().text == "initializer_list";
}

/// Of an aggregate or a vector. Nothing past the last.
const HostType* type_of_part(const HostType* type, size_t index) {
    if (type->is_container()) {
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
        if (!value->parts.empty()) {
            const auto is_field = [&](const Ref& name) {
                return to->definition->scope.find(name->text).is == Entity::Is::Field;
            };
            return to->is(Kind::Class) && is_aggregate(to) && std::ranges::all_of(value->parts, is_field) ? Rank::User
                                                                                                          : Rank::None;
        }
        if (to->is(Kind::Class) && std::ranges::any_of(to->definition->constructors, takes_list)) {
            return allow_user ? Rank::User : Rank::None;
        }
        return allow_user ? rank_braces(with_inner_braces(value->as<Values>(), to), to) : Rank::None;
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
        (from->is(Kind::Text) && holds_text(to)) ||
        (from->is(Kind::Class) && to->is(Kind::Callable) &&
         from->definition->scope.find("operator()").is == Entity::Is::Functions) ||
        (from->is(Kind::Callable) && to->is(Kind::Callable) && takes_as_many_arguments(*value.object, to)) ||
        conversion_operator(value, to, false) ||
        (to->is(Kind::Class) && best_match(constructors(to, value.span, false), {value}, false));
    return converts ? Rank::User : Rank::None;
}

Rank Interpreter::rank_braces(const Values& elements, const HostType* to) {
    if (elements.size() == 1 && elements[0]->type == to) {
        return Rank::Exact;
    }
    if (is_list(to) || is_aggregate(to)) {
        const bool needs_all = !elements.empty() && (to->is(Kind::Pair) || to->is(Kind::Range));
        Rank worst = needs_all && elements.size() != to->arguments.size() ? Rank::None : Rank::Exact;
        for (size_t i = 0; i < elements.size() && worst != Rank::None; i++) {
            const HostType* part = type_of_part(to, i);
            worst = std::max(worst, part ? rank(elements[i], part) : Rank::None);
        }
        // `std::array` may be given a second pair of braces.
        const bool doubled = to->is(Kind::Array) && elements.size() == 1 && elements[0].kind() == Kind::Braces;
        worst = worst == Rank::None && doubled ? rank(elements[0], to) : worst;
        // To a struct it is one conversion of the user's, however well its fields suit.
        return to->is(Kind::Class) ? std::max(worst, Rank::User) : worst;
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
        const bool is_reference = type->is(Kind::Class) && type->definition->fields[result->parts.size()].is_reference;
        add_part(result.object, is_reference ? bind({part, true}, element).object : own(convert(element, part)));
    }
    if (type->is(Kind::Map)) {
        sort_map(*this, result);
    }
    if (type->is(Kind::Class)) {
        initialise_fields(result.object, nullptr, span);
    }
    while (const HostType* part = is_list(type) ? nullptr : type_of_part(type, result->parts.size())) {
        result->parts.push_back(construct(part, {}, span).object);
    }
    return result;
}

Values Interpreter::with_inner_braces(const Values& elements, const HostType* to) {
    const HostType* inner = to->is(Kind::Array) ? to->element() : nullptr;
    const auto is_bare = [&](const Value& element) {
        return element.kind() != Kind::Braces && rank(element, inner) == Rank::None;
    };
    if (!inner || !is_aggregate(inner) || !std::ranges::all_of(elements, is_bare)) {
        return elements;
    }
    int64_t each = 1;
    for (; inner->is(Kind::Array) && each <= std::ssize(elements); inner = inner->element()) {
        each *= std::clamp<int64_t>(inner->length, 1, std::ssize(elements) + 1);
    }
    each *=
        inner->is(Kind::Class) && is_aggregate(inner) ? std::max<int64_t>(std::ssize(inner->definition->fields), 1) : 1;
    Values groups;
    for (auto at = elements.begin(); at != elements.end();) {
        const auto end = at + std::min(each, elements.end() - at);
        groups.push_back(make(plain_type(Kind::Braces), at->span));
        groups.back()->extra = Values(at, end);
        at = end;
    }
    return groups;
}

/// The parts of the list are the names of its fields.
Value Interpreter::fill_designated(const HostType* type, const Value& list) {
    if (!type->is(Kind::Class) || !is_aggregate(type)) {
        throw Rejection(list.span, "fields can be named only for a struct without constructors, which '{}' is not",
                        type->name);
    }
    const auto& values = list->as<Values>();
    const Value result = make(type, list.span);
    Frame frame{result.object};
    const Temporarily in_constructor(frame_, &frame);
    size_t next = 0;
    for (const Class::Field& field : type->definition->fields) {
        const bool is_named =
            field.syntax && next < values.size() && list->parts[next]->text == field.syntax->name.last().text;
        add_part(result.object, is_named ? bind({field.type, field.is_reference}, values[next++]).object
                                         : initial_part(result.object, nullptr, list.span));
    }
    if (next < values.size()) {
        throw Rejection(values[next].span, "'{}' is no field of '{}', or stands out of their order",
                        list->parts[next]->text, type->name);
    }
    return {result.object, list.span};
}

Value Interpreter::convert_braces(const Value& list, const HostType* to) {
    spend(list.span);
    if (!list->parts.empty()) {
        return fill_designated(to, list);
    }
    const Values elements = with_inner_braces(list->as<Values>(), to);
    if (to->is(Kind::Class) && !elements.empty()) {
        Overloads overloads = constructors(to, list.span, true);
        std::erase_if(overloads.functions, std::not_fn(takes_list));
        if (const std::optional<Match> match = best_match(overloads, {list})) {
            return invoke(*match, overloads, {list}, list.span);
        }
    }
    const bool is_copy = elements.size() == 1 && distance_to_base(elements[0]->type, to) >= 0;
    // As in `vector<Func> all{count}` or `{first, last}`, which are no lists of elements.
    const bool calls_constructor = is_list(to) && !elements.empty() && elements.size() <= 2 &&
                                   (decay(elements[0])->type->is_arithmetic() || elements[0].kind() == Kind::Pointer) &&
                                   rank(elements[0], to->element()) == Rank::None &&
                                   best_match(constructors(to, list.span, true), elements);
    if (is_copy || calls_constructor || !(is_list(to) || is_aggregate(to))) {
        return construct(to, elements, list.span);
    }
    if (to->is(Kind::Array) && elements.size() == 1 && elements[0].kind() == Kind::Braces &&
        rank(elements[0], to->element()) == Rank::None) {
        return convert_braces(elements[0], to);
    }
    if (!is_list(to) && !elements.empty() && elements.size() < to->arguments.size()) {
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
    if (from->is(Kind::Class)) {
        if (const Ref base = base_part(value.object, to)) {
            return {base, span, value.is_lvalue, value.is_const};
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
    if (holds_text(from)) {
        std::string text;
        for (size_t i = 0; i < value->parts.size() && value->parts[i]->number.payload != 0; i++) {
            text += static_cast<char>(value->parts[i]->number.payload);
        }
        return make_text(to->kind, std::move(text), span);
    }
    if (holds_text(to)) {
        Values characters;
        for (int64_t i = 0; i <= std::ssize(value->text); i++) {
            characters.push_back(element(value, i, span));
        }
        return fill_aggregate(to, characters, span);
    }
    if (from->is(Kind::Array)) {
        return make_pointer(value.object, 0, span);
    }
    if (from->is(Kind::Pair)) {
        return fill_aggregate(to, parts_of(value), span);
    }
    if (from->is(Kind::Pointer) && truth(value)) {
        return make_pointer(base_part(dereference(value, 0, span).object, to->element()), -1, span);
    }
    if (from->is(Kind::Class)) {
        const std::vector<Function*> functions = from->definition->scope.find("operator()").functions;
        value =
            make_closure(closures_.emplace_back(Closure{.functions = functions, .self = own(std::move(value))}), span);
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
    if (value.kind() == Kind::Pointer && to->is(Kind::Pointer) && rank(value, to) == Rank::None) {
        throw unsupported(span, fmt::format("casting '{}' to '{}'", value->type->name, to->name));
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
    case Kind::Stream:
        return !stream_has_failed(*value.object);
    default:
        return truth(convert_explicitly(value, number_type(Type::boolean()), value.span));
    }
}

int64_t Interpreter::to_integer(const Value& value) {
    const Value number = plain_operand(decay(value));
    if (!number->type->is_arithmetic() || number->number.type.is_float()) {
        throw mismatch(value, int_type());
    }
    return number->number.payload;
}

} // namespace lw::front
