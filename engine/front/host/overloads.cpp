// Overload resolution and the deduction of template arguments.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/halide_values.h"

#include <algorithm>

namespace lw::front {
namespace {

/// Fills in the template parameters that `pattern` names, from the type of an argument. Says whether they agree.
bool deduce(const TypeSyntax& pattern, const HostType* type, const std::vector<TemplateParameter>& parameters,
            std::vector<std::optional<TemplateArgument>>& found, size_t given) {
    const auto assign = [&](const Name& name, TemplateArgument argument) {
        const auto text = [](const TemplateParameter& parameter) { return parameter.name.text; };
        const size_t at = std::ranges::find(parameters, name.last().text, text) - parameters.begin();
        if (at == parameters.size() || at < given || name.parts.size() > 1) {
            return true;
        }
        const TemplateArgument known = found[at].value_or(argument);
        found[at] = argument;
        return known.type == argument.type && known.number == argument.number;
    };
    if (pattern.kind == TypeSyntax::Kind::Pointer) {
        return type->arguments.empty() || deduce(*pattern.element, type->element(), parameters, found, given);
    }
    if (pattern.kind != TypeSyntax::Kind::Named || type->is(Kind::Braces)) {
        return true;
    }
    const std::vector<TemplateArgumentSyntax>& arguments = pattern.name.last().arguments;
    bool agree = !arguments.empty() || assign(pattern.name, {type});
    for (size_t i = 0; i < arguments.size() && agree && !type->is(Kind::Callable); i++) {
        const TypeSyntax* inner = arguments[i].type;
        if (inner && i < type->arguments.size()) {
            agree = deduce(*inner, type->arguments[i], parameters, found, given);
        } else if (inner && inner->kind == TypeSyntax::Kind::Named && type->length >= 0) {
            agree = assign(inner->name, {.number = type->length});
        }
    }
    return agree;
}

std::string list_of_types(const Values& args) {
    std::string list;
    for (const Value& arg : args) {
        list.append(list.empty() ? "" : ", ").append(arg->type->name);
    }
    return list;
}

} // namespace

bool Interpreter::bind_template_parameters(Match& match, const Overloads& overloads, const Values& args) {
    const FunctionSyntax& syntax = *match.function->declaration;
    const std::vector<TemplateParameter>& parameters = syntax.template_parameters;
    std::vector<std::optional<TemplateArgument>> found(overloads.template_arguments.begin(),
                                                       overloads.template_arguments.end());
    const size_t given = found.size();
    if (given > parameters.size()) {
        return false;
    }
    found.resize(parameters.size());
    for (size_t i = 0; i < args.size() && !parameters.empty(); i++) {
        if (!deduce(*syntax.parameters[i].type, args[i]->type, parameters, found, given)) {
            return false;
        }
    }
    for (size_t i = 0; i < parameters.size(); i++) {
        const TemplateParameter& parameter = parameters[i];
        if (!found[i] && (parameter.fallback.type || parameter.fallback.value)) {
            found[i] = evaluate_template_argument(parameter.fallback);
        }
        if (!found[i] || (found[i]->type != nullptr) == (parameter.type != nullptr)) {
            return false;
        }
        Entity entity{.is = Entity::Is::Type, .type = {found[i]->type}};
        if (parameter.type) {
            const HostType* type = concrete_type(*parameter.type);
            const Scalar number{Type::signed_int(64), found[i]->number};
            const Value value =
                construct(type, {make_number(number_type(number.type), number, {})}, parameter.name.span);
            entity = {.is = Entity::Is::Variable, .object = value.object, .type = {type, false, true}};
        }
        if (!parameter.name.text.empty()) {
            scope_->declare(parameter.name, entity);
            match.bindings.emplace_back(parameter.name, entity);
        }
    }
    return true;
}

bool Interpreter::match_function(Match& match, const Overloads& overloads, const Values& args) {
    const std::vector<Declarator>& parameters = match.function->declaration->parameters;
    if (args.size() > parameters.size() ||
        (args.size() < parameters.size() && parameters[args.size()].initializer.arguments.empty())) {
        return false;
    }
    const Inner inner(*this, match.function->scope);
    if (!bind_template_parameters(match, overloads, args)) {
        return false;
    }
    for (size_t i = 0; i < args.size(); i++) {
        match.parameters.push_back(resolve_type(*parameters[i].type));
    }
    return true;
}

bool Interpreter::match_library(Match& match, const Overloads& overloads, const Values& args) {
    const ApiOverload& overload = *match.library;
    const size_t templated = overloads.template_arguments.size();
    if (args.size() < overload.required || (args.size() > overload.parameters.size() && !overload.is_variadic) ||
        templated > overload.most_template_arguments || templated < overload.least_template_arguments) {
        return false;
    }
    match.parameters.reserve(args.size());
    for (size_t i = 0; i < args.size(); i++) {
        const HostType* type = overload.parameters[std::min(i, overload.parameters.size() - 1)];
        match.parameters.push_back({type ? type : overloads.type->element()});
    }
    return true;
}

std::optional<Interpreter::Match> Interpreter::best_match(const Overloads& overloads, const Values& args,
                                                          bool allow_user) {
    std::vector<Match> viable;
    const auto consider = [&](Match match) {
        spend(overloads.name.span);
        if (!(match.function ? match_function(match, overloads, args) : match_library(match, overloads, args))) {
            return;
        }
        match.ranks.reserve(args.size());
        for (size_t i = 0; i < args.size(); i++) {
            const HostType* type = match.parameters[i].type;
            match.ranks.push_back(type ? rank(args[i], type, allow_user) : Rank::Exact);
            if (match.ranks.back() == Rank::None) {
                return;
            }
        }
        viable.push_back(std::move(match));
    };
    for (const Function* function : overloads.functions) {
        consider({.function = function});
    }
    for (const ApiOverload* overload : overloads.library) {
        consider({.library = overload});
    }
    if (viable.empty()) {
        return std::nullopt;
    }
    const auto beats = [](const Match& a, const Match& b) {
        if (a.ranks != b.ranks) {
            return std::ranges::equal(a.ranks, b.ranks, std::less_equal());
        }
        return a.function && b.function &&
               std::pair(a.bindings.size(), a.function->declaration->is_const) <
                   std::pair(b.bindings.size(), b.function->declaration->is_const);
    };
    // Among equals the first wins, which puts the user's functions before the library's.
    Match& best = *std::ranges::min_element(viable, beats);
    for (const Match& other : viable) {
        if (&other != &best && best.function && other.function && !beats(best, other)) {
            throw Rejection(overloads.name.span, "the call to '{}' with ({}) is ambiguous", overloads.name.text,
                            list_of_types(args))
                .note(best.function->declaration->name.span, "it could be this one")
                .note(other.function->declaration->name.span, "or this one");
        }
    }
    return std::move(best);
}

Rejection Interpreter::no_match(const Overloads& overloads, const Values& args, Span span) {
    // If one overload alone takes this many arguments, the argument that does not suit it is to blame.
    std::vector<Match> sized;
    for (const Function* function : overloads.functions) {
        if (Match match{.function = function}; match_function(match, overloads, args)) {
            sized.push_back(std::move(match));
        }
    }
    for (const ApiOverload* overload : overloads.library) {
        if (Match match{.library = overload}; match_library(match, overloads, args)) {
            sized.push_back(std::move(match));
        }
    }
    const bool is_call_operator = overloads.name.text == "operator()" && overloads.type;
    const std::string_view name = is_call_operator ? overloads.type->name : overloads.name.text;
    Rejection rejection(span, "'{}' cannot be called with ({})", name, list_of_types(args));
    for (size_t i = 0; sized.size() == 1 && i < args.size(); i++) {
        const HostType* type = sized[0].parameters[i].type;
        if (type && rank(args[i], type) == Rank::None) {
            rejection = mismatch(args[i], type);
            rejection.diagnostic.message = fmt::format("argument {} of '{}': {}", i + 1, name, rejection.what());
            break;
        }
    }
    for (const Function* function : overloads.functions) {
        rejection.diagnostic.note(function->declaration->name.span, "it is declared here");
    }
    for (const ApiOverload* overload : overloads.library) {
        rejection.diagnostic.note({}, "it takes {}", overload->entry->parameters);
    }
    return rejection;
}

} // namespace lw::front
