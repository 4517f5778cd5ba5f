#include "engine/front/host/templates/deduction.h"

#include <algorithm>

namespace lw::front {
namespace {

size_t position_of(const Name& name, const std::vector<TemplateParameter>& parameters) {
    const auto text = [](const TemplateParameter& parameter) { return parameter.name.text; };
    return name.parts.size() != 1 ? parameters.size()
                                  : std::ranges::find(parameters, name.last().text, text) - parameters.begin();
}

/// The class or the base of it that is an instance of the template of this name.
const Class* instance_named(const HostType* type, std::string_view name) {
    const Class* definition = type->definition;
    if (!definition || (definition->origin && definition->origin->first->name.text == name)) {
        return definition;
    }
    for (const Class::Field& base : definition->bases()) {
        if (const Class* found = instance_named(base.type, name)) {
            return found;
        }
    }
    return nullptr;
}

/// What stands between the angle brackets where the type is written as `name<...>`.
TemplateArguments arguments_as(const HostType* type, std::string_view name) {
    if (type->definition) {
        const Class* instance = instance_named(type, name);
        return (instance ? instance : type->definition)->arguments;
    }
    if (type->is(Kind::Callable)) {
        return {{type}};
    }
    TemplateArguments arguments;
    for (const HostType* argument :
         (type->is(Kind::Map) && name.ends_with("map") ? type->element() : type)->arguments) {
        arguments.push_back({argument});
    }
    if (type->length >= 0) {
        arguments.push_back({.number = type->length});
    }
    return arguments;
}

} // namespace

bool Deduction::give(const TemplateArguments& arguments) {
    for (auto next = arguments.begin(); next != arguments.end(); given_++) {
        if (given_ == parameters.size()) {
            return false;
        }
        const auto end = parameters[given_].is_pack ? arguments.end() : next + 1;
        found[given_].emplace(next, end);
        next = end;
    }
    return true;
}

bool Deduction::assign(const Name& name, TemplateArgument argument) {
    const size_t at = position_of(name, parameters);
    if (at == parameters.size() || at < given_) {
        return true;
    }
    if (!found[at]) {
        found[at].emplace();
    } else if (!parameters[at].is_pack) {
        return found[at]->front() == argument;
    }
    found[at]->push_back(argument);
    return true;
}

bool Deduction::match(const std::vector<TemplateArgumentSyntax>& patterns, const TemplateArguments& arguments) {
    for (size_t i = 0; i < arguments.size() && !patterns.empty(); i++) {
        const TypeSyntax* pattern = patterns[std::min(i, patterns.size() - 1)].type;
        if (!pattern || (i >= patterns.size() && patterns.back().expanded.empty())) {
            continue;
        }
        const bool is_whole =
            !arguments[i].type || (arguments[i].number != 0 && pattern->kind == TypeSyntax::Kind::Named &&
                                   !pattern->name.last().has_arguments);
        if (!(is_whole ? assign(pattern->name, arguments[i]) : match(*pattern, arguments[i].type))) {
            return false;
        }
    }
    return true;
}

std::optional<TemplateArguments> Deduction::arguments_of_alias(const Name& name, const HostType* type) const {
    const Template* pattern = scope_ && name.parts.size() == 1 ? scope_->look_up(name.last().text).pattern : nullptr;
    const auto* alias = pattern ? pattern->primary->declaration->as<Statement::Alias>() : nullptr;
    if (!alias) {
        return std::nullopt;
    }
    // An alias that is declared later cannot be meant, and so they form no ring.
    const bool may_nest = alias->type->kind == TypeSyntax::Kind::Named && name.last().order.follows(alias->name.order);
    Deduction inner(pattern->primary->parameters, may_nest ? pattern->scope : nullptr);
    inner.match(*alias->type, type);
    TemplateArguments arguments;
    for (auto at = inner.found.begin(); at != inner.found.end() && *at; ++at) {
        arguments.insert(arguments.end(), (*at)->begin(), (*at)->end());
    }
    return arguments;
}

bool Deduction::match(const TypeSyntax& pattern, const HostType* type) {
    switch (pattern.kind) {
    case TypeSyntax::Kind::Array:
        if (pattern.operand && type->length >= 0 && !assign(pattern.operand->name, {.number = type->length})) {
            return false;
        }
        [[fallthrough]];
    case TypeSyntax::Kind::Pointer:
        return type->is(Kind::Text) ? match(*pattern.element, char_type())
                                    : type->arguments.empty() || match(*pattern.element, type->element());
    case TypeSyntax::Kind::Function:
        for (size_t i = 0; i < type->arguments.size() && (i <= pattern.parameters.size() || !pattern.expanded.empty());
             i++) {
            if (!match(i == 0 ? *pattern.element : *pattern.parameters[std::min(i, pattern.parameters.size()) - 1],
                       type->arguments[i])) {
                return false;
            }
        }
        return true;
    case TypeSyntax::Kind::Named: {
        const NamePart& name = pattern.name.last();
        if (const auto arguments = name.has_arguments ? arguments_of_alias(pattern.name, type) : std::nullopt) {
            return match(name.arguments, *arguments);
        }
        // These stand for what their arguments work out to, so they say nothing of them.
        const bool is_computed = name.text.ends_with("_t");
        return name.has_arguments ? is_computed || match(name.arguments, arguments_as(type, name.text))
                                  : assign(pattern.name, {type});
    }
    default:
        return true;
    }
}

bool Deduction::match(const TypeSyntax& pattern, const Value& argument, TypeTable& types) {
    const HostType* type = argument->type;
    if (type->is(Kind::Braces)) {
        const auto& elements = argument->as<Values>();
        if (pattern.kind == TypeSyntax::Kind::Array && !elements.empty() && elements[0].kind() != Kind::Braces) {
            return match(pattern, types.array_of(elements[0]->type, std::ssize(elements), false));
        }
        const bool takes_list =
            pattern.kind == TypeSyntax::Kind::Named && pattern.name.last().text == "initializer_list";
        return !takes_list || elements.empty() || match(pattern, types.vector_of(elements[0]->type));
    }
    // A GeneratorParam cannot be copied, so only its value can be meant.
    type = type->is(Kind::GeneratorParam) && !pattern.is_reference && !pattern.name.parts.empty() &&
                   !pattern.name.last().has_arguments
               ? type->element()
               : type;
    return match(pattern, type->is_c_array() && !pattern.is_reference ? types.pointer_to(type->element()) : type);
}

int specificity(const TypeSyntax& pattern, const std::vector<TemplateParameter>& parameters) {
    if (pattern.element) {
        return 1 + specificity(*pattern.element, parameters);
    }
    if (pattern.kind != TypeSyntax::Kind::Named || position_of(pattern.name, parameters) < parameters.size()) {
        return 0;
    }
    return 1 + specificity(pattern.name.last().arguments, parameters);
}

int specificity(const std::vector<TemplateArgumentSyntax>& patterns, const std::vector<TemplateParameter>& parameters) {
    int total = 0;
    for (const TemplateArgumentSyntax& pattern : patterns) {
        total += pattern.type ? specificity(*pattern.type, parameters) : 1;
    }
    return total;
}

} // namespace lw::front
