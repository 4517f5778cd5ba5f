// What a braced list suits, and what it makes.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/standard/standard.h"

#include <algorithm>
#include <functional>

namespace lw::front {
namespace {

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

bool are_characters(const Values& elements) {
    return std::ranges::all_of(elements, [](const Value& element) { return element.kind() == Kind::Number; });
}

bool takes_list(const Function* constructor) {
    const std::vector<Declarator>& parameters = constructor->declaration->parameters;
    return !parameters.empty() && !parameters[0].type->name.parts.empty() &&
           parameters[0].type->name.last().text == "initializer_list";
}

/// How many values an aggregate takes where its braces are left out: at least one, and at most `left`.
int64_t bare_values_of(const HostType* type, int64_t left) {
    int64_t count = 1;
    for (; type->is(Kind::Array) && count <= left; type = type->element()) {
        count *= std::clamp<int64_t>(type->length, 1, left);
    }
    count *=
        type->is(Kind::Class) && is_aggregate(type) ? std::max<int64_t>(std::ssize(type->definition->fields), 1) : 1;
    return std::min(count, left);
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

Rank Interpreter::rank_list(const Value& value, const HostType* to) {
    if (!value->parts.empty()) {
        const auto is_field = [&](const Ref& name) {
            return to->definition->scope.find(name->text).is == Entity::Is::Field;
        };
        return to->is(Kind::Class) && is_aggregate(to) && std::ranges::all_of(value->parts, is_field) ? Rank::User
                                                                                                      : Rank::None;
    }
    if (to->is(Kind::Class) && std::ranges::any_of(to->definition->constructors, takes_list)) {
        return Rank::User;
    }
    return rank_braces(with_inner_braces(value->as<Values>(), to), to);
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
    if ((to->is(Kind::String) && !elements.empty() && elements[0]->type == char_type() && are_characters(elements)) ||
        (elements.size() == 1 && elements[0].kind() != Kind::Braces && rank(elements[0], to) != Rank::None)) {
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
        add_part(result.object, is_reference ? bind({part, true}, element).object : take(convert(element, part)));
    }
    if (type->is(Kind::Map)) {
        sort_map(*this, result);
    }
    if (type->is(Kind::Class)) {
        initialise_fields(result.object, nullptr, span);
        result->awaits_destructor = type->definition->destructor != nullptr;
    }
    while (const HostType* part = is_list(type) ? nullptr : type_of_part(type, result->parts.size())) {
        result->parts.push_back(construct(part, {}, span).object);
    }
    return result;
}

Values Interpreter::with_inner_braces(const Values& elements, const HostType* to) {
    const auto next_group = [&](Values::const_iterator& at, const HostType* type) {
        const auto end = at + bare_values_of(type, elements.end() - at);
        Value group = make(plain_type(Kind::Braces), at->span);
        group->extra = Values(std::exchange(at, end), end);
        return group;
    };
    const bool is_copy = elements.size() == 1 && distance_to_base(elements[0]->type, to) >= 0;
    if (to->is(Kind::Class) && is_aggregate(to) && !is_copy) {
        Values fields;
        for (auto at = elements.begin(); at != elements.end();) {
            const HostType* field = type_of_part(to, fields.size());
            if (!field || !field->is(Kind::Array) || field->length < 1 || at->kind() == Kind::Braces ||
                rank(*at, field) != Rank::None) {
                fields.push_back(*at++);
                continue;
            }
            fields.push_back(next_group(at, field));
        }
        return fields;
    }
    const HostType* inner = to->is(Kind::Array) ? to->element() : nullptr;
    const auto is_bare = [&](const Value& element) {
        return element.kind() != Kind::Braces && rank(element, inner) == Rank::None;
    };
    if (!inner || !is_aggregate(inner) || !std::ranges::all_of(elements, is_bare)) {
        return elements;
    }
    Values groups;
    for (auto at = elements.begin(); at != elements.end();) {
        groups.push_back(next_group(at, inner));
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
        result->index =
            is_named && type->definition->is_union ? static_cast<int32_t>(result->parts.size()) : result->index;
        add_part(result.object, is_named ? bind({field.type, field.is_reference}, values[next++]).object
                                         : initial_part(result.object, nullptr, list.span));
    }
    if (next < values.size()) {
        throw Rejection(values[next].span, "'{}' is no field of '{}', or stands out of their order",
                        list->parts[next]->text, type->name);
    }
    result->awaits_destructor = type->definition->destructor != nullptr;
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
    if (to->is(Kind::String) && !elements.empty() && are_characters(elements)) {
        std::string text;
        for (const Value& character : elements) {
            text += static_cast<char>(character->number.payload);
        }
        return make_text(Kind::String, std::move(text), list.span);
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

} // namespace lw::front
