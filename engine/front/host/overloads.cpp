// Overload resolution.

#include "engine/front/host/interpreter.h"
#include "engine/front/host/recovery/advice.h"
#include "engine/front/host/templates/deduction.h"
#include "engine/front/library/api.h"
#include "engine/front/library/halide_values.h"

#include <algorithm>

namespace lw::front {
namespace {

/// How ill a reference suits an argument, from 0 to 2.
int reference_misfit(DeclaredType parameter, const Value& argument) {
    if (parameter.is_const) {
        return argument.is_const && argument.is_lvalue ? 0 : 1;
    }
    return !argument.is_const && parameter.is_rvalue != argument.is_lvalue ? 0 : 2;
}

/// Lower is better, for functions that suit the arguments equally.
auto generality(const FunctionSyntax& syntax) {
    int demands = 0;
    bool is_template = !syntax.template_parameters.empty();
    for (const Declarator& parameter : syntax.parameters) {
        demands += specificity(*parameter.type, syntax.template_parameters);
        is_template |= parameter.type->kind == TypeSyntax::Kind::Auto;
    }
    // A friend without a body gives way to its definition, which stands outside the class.
    return std::tuple(syntax.is_friend && !syntax.body, is_template, syntax.is_variadic(), is_template ? -demands : 0,
                      syntax.template_parameters.size());
}

bool takes_c_arguments(const FunctionSyntax& syntax, size_t argument) {
    return syntax.is_variadic() && syntax.parameters.back().expanded[0] == "..." &&
           argument + 1 >= syntax.parameters.size();
}

/// Ranks tell only the two nearest bases from the others.
int steps_to_base(const Value& argument, const HostType* parameter) {
    const bool points = parameter && parameter->is(Kind::Pointer) && argument.kind() == Kind::Pointer;
    return std::max(points ? distance_to_base(argument->type->element(), parameter->element())
                           : distance_to_base(argument->type, parameter),
                    0);
}

bool are_in_two_units(const Function& a, const Function& b) {
    const int first = a.scope->enclosing_unit();
    const int second = b.scope->enclosing_unit();
    return !a.owner && !b.owner && first >= 0 && second >= 0 && first != second;
}

bool mentions_enable_if(const TypeSyntax* type) {
    return type && std::ranges::any_of(type->name.parts,
                                       [](const NamePart& part) { return part.text.starts_with("enable_if"); });
}

std::string list_of_types(const Values& args) {
    std::string list;
    for (const Value& arg : args) {
        list.append(list.empty() ? "" : ", ").append(arg->type->name);
    }
    return list;
}

} // namespace

bool Interpreter::bind_template_parameters(Match& match, const Deduction& deduction) {
    std::optional<TemplateArguments> arguments = declare_template_parameters(deduction);
    if (arguments) {
        match.arguments = std::move(*arguments);
        match.bindings.assign(scope_->names.begin(), scope_->names.end());
    }
    return arguments.has_value();
}

bool Interpreter::match_function(Match& match, const Overloads& overloads, const Values& args) {
    const FunctionSyntax& syntax = *match.function->declaration;
    const size_t fixed = syntax.parameters.size() - (syntax.is_variadic() ? 1 : 0);
    if ((args.size() > fixed && !syntax.is_variadic()) ||
        (args.size() < fixed && syntax.parameters[args.size()].initializer.arguments.empty())) {
        return false;
    }
    const auto parameter = [&](size_t i) -> const Declarator& { return syntax.parameters[std::min(i, fixed)]; };
    if (syntax.template_parameters.empty() && !syntax.is_variadic() && overloads.template_arguments.empty()) {
        const Temporarily declared(scope_, match.function->scope);
        match.parameters.reserve(args.size());
        for (size_t i = 0; i < args.size(); i++) {
            match.parameters.push_back(resolve_type(*parameter(i).type));
        }
        return true;
    }
    Deduction deduction(syntax.template_parameters, match.function->scope);
    bool agrees = deduction.give(overloads.template_arguments);
    for (size_t i = 0; agrees && i < args.size() && !syntax.template_parameters.empty(); i++) {
        agrees = deduction.match(*parameter(i).type, args[i], types_);
    }
    const Inner inner(*this, match.function->scope);
    if (!agrees || !bind_template_parameters(match, deduction)) {
        return false;
    }
    if (syntax.is_variadic()) {
        const size_t rest = std::max(args.size(), fixed) - fixed;
        if (pack_length(parameter(fixed).expanded, parameter(fixed).span).value_or(rest) != rest) {
            return false;
        }
    }
    for (size_t i = 0; i < args.size(); i++) {
        const Inner element(*this);
        choose_from_packs(parameter(i).expanded, i - fixed);
        match.parameters.push_back(resolve_type(*parameter(i).type));
    }
    if (mentions_enable_if(syntax.result)) {
        resolve_type(*syntax.result);
    }
    return !has_ill_formed_result(match, args);
}

bool Interpreter::try_match_function(Match& match, const Overloads& overloads, const Values& args) {
    try {
        return match_function(match, overloads, args);
    } catch (const Rejection& rejection) {
        const bool is_final = dynamic_cast<const Fatal*>(&rejection) || dynamic_cast<const FollowOn*>(&rejection);
        // No argument can have a type that we lack, so an overload for one is in nobody's way.
        // Nor is a name of the standard library that we lack a reason to pass a template by.
        const std::string& message = rejection.diagnostic.message;
        const bool lacks_name = message.starts_with("'std::") && message.find("does not exist") != std::string::npos;
        if (is_final || (lacks_name && !match.function->declaration->template_parameters.empty()) ||
            (match.function->declaration->template_parameters.empty() && !is_about_unsupported(rejection))) {
            throw;
        }
        return false;
    }
}

bool Interpreter::beats(const Match& a, const Match& b, const Overloads& overloads, const Values& args) {
    if (a.ranks != b.ranks) {
        return std::ranges::equal(a.ranks, b.ranks, std::less_equal());
    }
    if (!a.function || !b.function) {
        return false;
    }
    const FunctionSyntax& first = *a.function->declaration;
    const FunctionSyntax& second = *b.function->declaration;
    const auto misfit = [&](const Match& match, size_t i) {
        // A template's `T&&` takes anything as it is.
        const bool forwards =
            match.parameters[i].is_rvalue && !match.function->declaration->template_parameters.empty();
        return forwards ? 0 : reference_misfit(match.parameters[i], args[i]);
    };
    int balance = first.is_const == second.is_const ? 0 : first.is_const == overloads.self.is_const ? -1 : 1;
    if (first.needs_temporary != second.needs_temporary) {
        balance = first.needs_temporary == overloads.self.is_lvalue ? 1 : -1;
    }
    for (size_t i = 0; i < args.size(); i++) {
        const bool both = a.parameters[i].is_reference && b.parameters[i].is_reference &&
                          a.parameters[i].type == b.parameters[i].type;
        balance += both ? misfit(a, i) - misfit(b, i) : 0;
        balance += steps_to_base(args[i], a.parameters[i].type) - steps_to_base(args[i], b.parameters[i].type);
    }
    return balance != 0 ? balance < 0 : generality(first) < generality(second);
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
        if (!(match.function ? try_match_function(match, overloads, args) : match_library(match, overloads, args))) {
            return;
        }
        match.ranks.reserve(args.size());
        for (size_t i = 0; i < args.size(); i++) {
            const HostType* type = match.parameters[i].type;
            match.ranks.push_back(type ? rank(args[i], type, allow_user) : Rank::Exact);
            const DeclaredType& parameter = match.parameters[i];
            if (match.function && !type && takes_c_arguments(*match.function->declaration, i)) {
                match.ranks.back() = Rank::User;
            }
            // What the function wrote to a converted copy would be lost.
            const bool is_written = parameter.is_reference && !parameter.is_const && !parameter.is_rvalue;
            if (match.ranks.back() == Rank::None ||
                (is_written && type && type->is(Kind::Number) && type != args[i]->type)) {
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
    const auto is_better = [&](const Match& a, const Match& b) { return beats(a, b, overloads, args); };
    // Among equals the first wins, which puts the user's functions before the library's.
    Match& best = *std::ranges::min_element(viable, is_better);
    for (const Match& other : viable) {
        // A template that several units share sees the same function in more than one.
        if (&other != &best && best.function && other.function && !is_better(best, other) &&
            !are_in_two_units(*best.function, *other.function)) {
            throw Rejection(overloads.name.span, "the call to '{}' with ({}) is ambiguous", overloads.name.text,
                            list_of_types(args))
                .note(best.function->declaration->name.span, "it could be this one")
                .note(other.function->declaration->name.span, "or this one");
        }
    }
    return std::move(best);
}

std::vector<const ApiOverload*> Interpreter::longer_overloads(const Overloads& overloads, const Values& args) {
    std::vector<const ApiOverload*> longer;
    for (const ApiOverload* overload : overloads.library) {
        bool fits = overload->required > args.size();
        for (size_t i = 0; fits && i < args.size(); i++) {
            const HostType* type = overload->parameters[i];
            fits = rank(args[i], type ? type : overloads.type->element()) != Rank::None;
        }
        if (fits) {
            longer.push_back(overload);
        }
    }
    return longer;
}

Rejection Interpreter::offer_swap(Rejection rejection, const Overloads& overloads, const Values& args) {
    constexpr size_t most_arguments = 10;
    for (size_t second = 1; overloads.functions.empty() && second < std::min(args.size(), most_arguments); second++) {
        for (size_t first = second; first-- > 0;) {
            Values other = args;
            std::swap(other[first], other[second]);
            if (best_match(overloads, other)) {
                return advice().swapped(std::move(rejection), args[first].span, args[second].span);
            }
        }
    }
    return rejection;
}

Rejection Interpreter::no_match(const Overloads& overloads, const Values& args, Span span) {
    // If one overload alone takes this many arguments, the argument that does not suit it is to blame.
    std::vector<Match> sized;
    for (const Function* function : overloads.functions) {
        // With nothing else to choose, a mistake in the template's own types is the cause.
        const bool is_alone = overloads.functions.size() == 1 && function->declaration->name.span;
        if (Match match{.function = function};
            is_alone ? match_function(match, overloads, args) : try_match_function(match, overloads, args)) {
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
    const std::vector<const ApiOverload*> longer = longer_overloads(overloads, args);
    if (!longer.empty()) {
        rejection.diagnostic.message += ": an argument is missing";
    }
    for (size_t i = 0; longer.empty() && sized.size() == 1 && i < args.size(); i++) {
        const HostType* type = sized[0].parameters[i].type;
        if (type && rank(args[i], type) == Rank::None) {
            rejection = mismatch(args[i], type);
            rejection.diagnostic.message = fmt::format("argument {} of '{}': {}", i + 1, name, rejection.what());
            break;
        }
    }
    for (const Function* function : overloads.functions) {
        if (const Span declared = function->declaration->name.span) {
            rejection.diagnostic.note(declared, "it is declared here");
        }
    }
    for (const ApiOverload* overload : longer.empty() ? overloads.library : longer) {
        rejection.diagnostic.note({}, "it takes {}", overload->entry->parameters);
    }
    return offer_swap(std::move(rejection), overloads, args);
}

} // namespace lw::front
