// Finding what a call means, and making it.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/builder.h"

#include <algorithm>

namespace lw::front {

Value Interpreter::evaluate_call(const Expression& e) {
    const Expression& callee = *e.operands[0];
    const std::span<const Expression* const> arguments = std::span(e.operands).subspan(1);
    if (callee.kind == Expression::Kind::Name) {
        return call_named(e);
    }
    if (callee.kind != Expression::Kind::Member) {
        const Value function = evaluate(callee);
        return call(function, evaluate_all(arguments), e.span);
    }
    // The name comes before the arguments, so that a directive we lack is reported and not the enum that it takes.
    const Value owner = evaluate_owner(callee);
    const NamePart& name = callee.name.last();
    const Entity member = find_member({.is = Entity::Is::Type, .type = {owner->type}}, name);
    if (member.is == Entity::Is::Field || member.is == Entity::Is::Variable) {
        const Value function = value_of(member, name, owner);
        return call(function, evaluate_all(arguments), e.span);
    }
    const Overloads overloads = methods(owner, name);
    return call_best(overloads, evaluate_all(arguments), e.span);
}

Value Interpreter::call_named(const Expression& e) {
    const Name& name = e.operands[0]->name;
    const NamePart& last = name.last();
    const std::span<const Expression* const> arguments = std::span(e.operands).subspan(1);
    const Entity entity = resolve(name);
    if (entity.is == Entity::Is::Type || entity.is == Entity::Is::Template ||
        (entity.is == Entity::Is::Library && entity.api->type)) {
        const HostType* type = as_type(entity, last).type;
        return construct(type, evaluate_all(arguments), e.span);
    }
    if (entity.is != Entity::Is::Functions && (entity.is != Entity::Is::Library || entity.api->constant)) {
        const Value function = value_of(entity, last, entity.is == Entity::Is::Field ? this_object(last) : Value{});
        return call(function, evaluate_all(arguments), e.span);
    }
    Overloads overloads{{last.text, last.span}, entity.functions, {}, evaluate_template_arguments(last)};
    overloads.type = entity.type.type;
    if (entity.api) {
        overloads.library = entity.api->overloads;
    }
    // A member hides what lies outside its class, but other functions share their name with the library's.
    if (name.parts.size() == 1 && !entity.scope) {
        add_library_overloads(scope_, overloads);
    }
    if (frame_->self && entity.scope == &frame_->self->type->definition->scope) {
        overloads.self = this_object(last);
    }
    return call_best(overloads, evaluate_all(arguments), e.span);
}

void Interpreter::add_library_overloads(const Scope* from, Overloads& overloads) const {
    const auto add = [&](const Scope& scope) {
        const ApiName* api = find_api(scope.libraries, overloads.name.text);
        if (api && !api->overloads.empty() && std::ranges::count(overloads.library, api->overloads[0]) == 0) {
            overloads.library.insert(overloads.library.end(), api->overloads.begin(), api->overloads.end());
        }
    };
    for (; from; from = from->parent) {
        add(*from);
        for (const Scope* used : from->used) {
            add(*used);
        }
    }
}

bool Interpreter::has_method(const Value& object, std::string_view name) const {
    const Class* definition = object->type->definition;
    return definition ? definition->scope.find(name).is == Entity::Is::Functions
                      : find_api(object->type->owners, name) != nullptr;
}

Interpreter::Overloads Interpreter::methods(const Value& object, const NamePart& name) {
    const Entity member = find_member({.is = Entity::Is::Type, .type = {object->type}}, name);
    Overloads overloads{{name.text, name.span}, member.functions, {}, evaluate_template_arguments(name), object};
    overloads.type = object->type;
    if (member.api) {
        require_supported(*member.api, name.span);
        overloads.library = member.api->overloads;
    }
    const bool is_constructor = !object->type->owners.empty() && name.text == object->type->owners[0];
    if (is_constructor || (overloads.functions.empty() && overloads.library.empty())) {
        throw Rejection(name.span, "'{}' is not a method, so it takes no parentheses", name.text);
    }
    return overloads;
}

Value Interpreter::call_method(const Value& object, const NamePart& name, Values args, Span span) {
    return call_best(methods(object, name), std::move(args), span);
}

Value Interpreter::call(const Value& callee, Values args, Span span) {
    if (callee.kind() != Kind::Callable) {
        if (!has_method(callee, "operator()")) {
            throw Rejection(callee.span, "this is '{}', which cannot be called", callee->type->name);
        }
        return call_method(callee, {"operator()", callee.span}, std::move(args), span);
    }
    if (!callee->extra.has_value()) {
        throw Rejection(callee.span, "this function is empty");
    }
    const std::vector<const HostType*>& signature = callee->type->arguments;
    if (!signature.empty() && signature.size() != args.size() + 1) {
        throw Rejection(span, "this function takes {} arguments, not {}", signature.size() - 1, args.size());
    }
    for (size_t i = 1; i < signature.size(); i++) {
        args[i - 1] = convert(args[i - 1], signature[i]);
    }
    const Closure& closure = *callee->as<Closure*>();
    const NamePart name{closure.functions[0]->declaration->name.last().text, callee.span};
    Value result =
        call_best({.name = name, .functions = closure.functions, .self = {closure.self}}, std::move(args), span);
    return signature.empty() ? result : convert_explicitly(std::move(result), signature[0], span);
}

Value Interpreter::call_best(const Overloads& overloads, Values args, Span span) {
    const std::optional<Match> match = best_match(overloads, args);
    if (!match) {
        throw no_match(overloads, args, span ? span : overloads.name.span);
    }
    return invoke(*match, overloads, std::move(args), span);
}

Value Interpreter::invoke(const Match& match, const Overloads& overloads, Values args, Span span) {
    if (match.library) {
        return invoke_library(match, overloads, std::move(args), span);
    }
    if (!match.function->declaration->result) {
        Value object = make(overloads.type, span);
        invoke_function(match, object.object, std::move(args), span);
        return object;
    }
    if (match.function->is_method && !overloads.self.object) {
        throw Rejection(overloads.name.span, "'{}' needs an object, and there is none here", overloads.name.text);
    }
    return invoke_function(match, overloads.self.object, std::move(args), span);
}

Value Interpreter::invoke_function(const Match& match, Ref self, Values args, Span span) {
    const Function& function = *match.function;
    const FunctionSyntax* syntax = function.declaration->is_defaulted ? function.declaration : function.definition;
    if (!syntax) {
        throw Rejection(span ? span : function.declaration->name.span, "'{}' is declared, but its body is missing",
                        function.declaration->name.last().text)
            .note(function.declaration->name.span, "it is declared here");
    }
    const Inner inner(*this, function.scope);
    for (const auto& [name, entity] : match.bindings) {
        scope_->declare(name, entity);
    }
    for (size_t i = 0; i < syntax->parameters.size(); i++) {
        const Declarator& parameter = syntax->parameters[i];
        // An argument stays alive in `args`, in case the parameter is a pointer into it.
        const Value value = i < args.size() ? bind(match.parameters[i], args[i])
                                            : initial_value(resolve_type(*parameter.type),
                                                            function.declaration->parameters[i].initializer, span);
        if (!parameter.name.parts.empty()) {
            scope_->declare(
                parameter.name.last(),
                {.is = Entity::Is::Variable, .object = value.object, .type = {value->type, false, value.is_const}});
        }
    }
    Frame frame{std::move(self), syntax->result ? resolve_type(*syntax->result) : DeclaredType{plain_type(Kind::Void)}};
    const Temporarily in_function(frame_, &frame);
    builder_.enter(span);
    if (!syntax->result) {
        initialise_fields(frame.self, syntax, span);
    }
    require_no_jump(syntax->body ? execute(*syntax->body) : Flow::Next);
    builder_.leave();
    if (frame.returned.object) {
        frame.returned.span = span;
        return std::move(frame.returned);
    }
    const NamePart& name = syntax->name.last();
    if (frame.result.type && !frame.result.type->is(Kind::Void) && name.text != "main") {
        throw Rejection(name.span, "'{}' ends without returning a value", name.text);
    }
    return make(plain_type(Kind::Void), span);
}

Value Interpreter::invoke_library(const Match& match, const Overloads& overloads, Values args, Span span) {
    const ApiEntry& entry = *match.library->entry;
    if (match.library->needs_object && !overloads.self.object) {
        throw Rejection(overloads.name.span, "'{}' needs an object, and there is none here", overloads.name.text);
    }
    for (size_t i = 0; i < args.size(); i++) {
        args[i] = convert(std::move(args[i]), match.parameters[i].type);
    }
    Call call{*this,
              builder_,
              entry,
              span,
              overloads.name.span,
              overloads.self,
              overloads.type,
              std::move(args),
              overloads.template_arguments};
    Value result = entry.run(call);
    result.span = span;
    return result;
}

Value Interpreter::read_library_constant(const ApiName& api, const NamePart& name, const Value& self) {
    require_supported(api, name.span);
    if (api.type) {
        throw Rejection(name.span, "'{}' is a type, not a value", name.text);
    }
    if (!api.constant) {
        throw Rejection(name.span, "'{}' is a function, so it must be called", name.text);
    }
    if (api.constant->parameters == "field" && !self.object) {
        throw Rejection(name.span, "'{}' needs an object, and there is none here", name.text);
    }
    Call call{*this, builder_, *api.constant, name.span, name.span, self};
    return api.constant->run(call);
}

} // namespace lw::front
