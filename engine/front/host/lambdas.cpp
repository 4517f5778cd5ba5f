// Lambdas, and functions as values.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"

#include <algorithm>

namespace lw::front {
namespace {

/// A closure is kept to the end of the run, so making one costs as much as the memory that it takes.
constexpr int64_t steps_per_closure = 50;

} // namespace

Value Interpreter::make_closure(Closure& closure, Span span) {
    spend(span, steps_per_closure + 4 * std::ssize(closure.captured.names));
    Value value = make(plain_type(Kind::Callable), span);
    value->extra = &closure;
    return value;
}

Value Interpreter::evaluate_library_text(std::string text, Span span) {
    constexpr int64_t steps_per_parse = 2000;
    spend(span, steps_per_parse);
    const Syntax& syntax = parse_library(std::move(text));
    return {evaluate(*syntax.top[0]->as<Statement::Evaluate>()->expression).object, span};
}

Value Interpreter::wrap_member(const Name& name, const Entity& member, Span span) {
    const bool is_field = member.is == Entity::Is::Field || (member.api && member.api->constant);
    const HostType* owner = resolve_qualifier(name).type.type;
    const Inner inner(*this, standard_);
    scope_->declare({"Owner"}, {.is = Entity::Is::Type, .type = {owner}});
    return evaluate_library_text(
        fmt::format("[](auto&& o, auto&&... a) -> decltype(auto) {{ return __object<Owner>(o).{}{}; }};",
                    name.last().text, is_field ? "" : "(a...)"),
        span);
}

Value Interpreter::call_member_pointer(const Expression& e, std::span<const Expression* const> arguments) {
    const Value object = evaluate(*e.operands[0]);
    const Value member = evaluate(*e.operands[1]);
    Values args = evaluate_all(arguments);
    args.insert(args.begin(), object);
    return call(member, std::move(args), e.span);
}

Value Interpreter::wrap_library_function(const ApiName& api, Span span) {
    const std::string owner = api.owner == "std"  ? "std::"
                              : api.owner == "C"  ? "::"
                              : api.owner.empty() ? "Halide::"
                                                  : fmt::format("Halide::{}::", api.owner);
    const Temporarily in_library(scope_, global_around(*scope_)->parent);
    return evaluate_library_text(fmt::format("[](auto&&... a) {{ return {}{}(a...); }};", owner, api.name), span);
}

Value Interpreter::call_callable_base(const Value& callee, Values args, Span span) {
    Overloads overloads{.name = {"operator()", callee.span}, .self = callee};
    overloads.functions = callee->type->definition->scope.find("operator()").functions;
    std::unordered_map<const Function*, Ref> bases;
    for (const Ref& base : std::span(callee->parts).first(callee->type->definition->base_count)) {
        if (base->type->is(Kind::Callable) && base->extra.has_value()) {
            for (Function* function : base->as<Closure*>()->functions) {
                overloads.functions.push_back(function);
                bases[function] = base;
            }
        }
    }
    const std::optional<Match> match = best_match(overloads, args);
    return match && bases.contains(match->function) ? call({bases[match->function], callee.span}, std::move(args), span)
                                                    : call_best(overloads, std::move(args), span);
}

/// Takes into the closure what `word` means in the running function, if it means anything there.
void Interpreter::capture(Closure& closure, const FunctionSyntax& lambda, std::string_view word) {
    const Entity* local = nullptr;
    for (const Scope* scope = scope_; scope->is_local && !local; scope = scope->parent) {
        const auto found = scope->names.find(word);
        local = found == scope->names.end() ? nullptr : &found->second;
    }
    if (!local || closure.captured.names.contains(word)) {
        return;
    }
    Entity& entity = closure.captured.names[word] = *local;
    const auto named = std::ranges::find(lambda.captures, word, [](const Capture& c) { return c.name.text; });
    const bool is_named = named != lambda.captures.end();
    if (entity.is != Entity::Is::Variable || !entity.object || entity.is_static ||
        (is_named ? named->by_reference : lambda.default_capture == "&")) {
        return;
    }
    if (is_named || lambda.default_capture == "=") {
        entity.object = copy(entity.object, lambda.name.span);
        entity.type.is_rvalue = false;
        entity.type.is_const = entity.type.is_const || !lambda.is_mutable;
        if (lambda.is_mutable) {
            closure.copied.push_back(word);
        }
    } else if (!entity.type.is_const) {
        entity = {.is = Entity::Is::Uncaptured};
    }
}

Value Interpreter::evaluate_lambda(const Expression& e) {
    const FunctionSyntax& lambda = *e.lambda;
    Closure& closure = closures_.emplace_back();
    closure.lambda = {&lambda, &lambda, &closure.captured};
    closure.functions = {&closure.lambda};
    closure.self = lambda.copies_self ? copy(this_object({"this", e.span}).object, e.span) : frame_->self;
    for (closure.captured.parent = scope_; closure.captured.parent->is_local;) {
        const Scope* local = std::exchange(closure.captured.parent, closure.captured.parent->parent);
        closure.captured.used.insert(closure.captured.used.begin(), local->used.begin(), local->used.end());
    }
    for (const Capture& named : lambda.captures) {
        if (named.value) {
            const Value value = bind({.is_reference = named.by_reference}, evaluate(*named.value));
            closure.captured.declare(named.name,
                                     {.is = Entity::Is::Variable, .object = value.object, .type = {value->type}});
            if (!named.by_reference) {
                closure.copied.push_back(named.name.text);
            }
        } else if (scope_->look_up(named.name.text).is == Entity::Is::Nothing) {
            throw unknown_name(named.name);
        }
    }
    spend(e.span, std::ssize(lambda.words));
    for (const std::string_view word : lambda.words) {
        capture(closure, lambda, word);
    }
    return make_closure(closure, e.span);
}

} // namespace lw::front
