// Finding what a call means, and making it.

#include "engine/front/edit/script/transcript.h"
#include "engine/front/host/interpreter.h"
#include "engine/front/host/recovery/advice.h"
#include "engine/front/library/api.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/halide_values.h"

#include <algorithm>

namespace lw::front {
namespace {

template <typename T>
void add_new(std::vector<T>& list, const std::vector<T>& more) {
    if (&list == &more || list == more) {
        return;
    }
    for (const T& item : more) {
        if (std::ranges::count(list, item) == 0) {
            list.push_back(item);
        }
    }
}

/// A definition may have other names for the parameters of its template than its declaration has.
std::string_view name_in(const FunctionSyntax& definition, const FunctionSyntax& declaration, std::string_view name) {
    for (size_t i = 0; &definition != &declaration &&
                       i < std::min(definition.template_parameters.size(), declaration.template_parameters.size());
         i++) {
        if (declaration.template_parameters[i].name.text == name) {
            return definition.template_parameters[i].name.text;
        }
    }
    return name;
}

bool has_callable_base(const HostType* type) {
    return type->definition && std::ranges::any_of(type->definition->bases(), [](const Class::Field& base) {
               return base.type->is(Kind::Callable);
           });
}

} // namespace

Value Interpreter::evaluate_call(const Expression& e) {
    const Expression& callee = *e.operands[0];
    const std::span<const Expression* const> arguments = std::span(e.operands).subspan(1);
    if (callee.kind == Expression::Kind::Name) {
        return call_named(e);
    }
    if (callee.kind == Expression::Kind::Binary && callee.text == ".*") {
        return call_member_pointer(callee, arguments);
    }
    if (callee.kind != Expression::Kind::Member) {
        const Value function = evaluate(callee);
        return call(function, evaluate_all(arguments), e.span);
    }
    // The name comes before the arguments, so that a directive we lack is reported and not the enum that it takes.
    const Value owner = evaluate_owner(callee);
    const NamePart& name = callee.name.last();
    if (const ApiName* api = find_api(owner->type->owners, name.text); api && !api->overloads.empty()) {
        const Overloads overloads = methods(owner, name);
        return call_best(overloads, evaluate_all(arguments), e.span);
    }
    const Entity member = find_member({.is = Entity::Is::Type, .type = {owner->type}}, name);
    const bool is_library_field =
        member.api && member.api->constant && (!arguments.empty() || owner.kind() == Kind::Pair);
    if (member.is == Entity::Is::Field || member.is == Entity::Is::Variable || is_library_field) {
        const Value function = value_of(member, name, owner);
        return call(function, evaluate_all(arguments), e.span);
    }
    Overloads overloads = methods(owner, name);
    overloads.is_qualified = callee.name.parts.size() > 1;
    return call_best(overloads, evaluate_all(arguments), e.span);
}

Value Interpreter::call_named(const Expression& e) {
    const Name& name = e.operands[0]->name;
    const NamePart& last = name.last();
    const std::span<const Expression* const> arguments = std::span(e.operands).subspan(1);
    const bool is_bare = name.parts.size() == 1 && !name.global;
    const Entity* local = is_bare ? scope_->local_variable(last.text) : nullptr;
    if (local && !local->object->type->is_sequence()) {
        const Value function = value_of(*local, last, {});
        return call(function, evaluate_all(arguments), e.span);
    }
    Entity entity = is_bare ? scope_->look_up(last) : Entity{};
    if (is_bare && entity.is == Entity::Is::Nothing) {
        const auto is_named = [&](const Function& f) {
            return f.declaration->name.last().text == last.text && !f.is_method;
        };
        if (std::ranges::any_of(functions_, is_named) || standard_->find(last.text).is != Entity::Is::Nothing) {
            return call_undeclared(last, evaluate_all(arguments), e.span);
        }
    }
    if (entity.is != Entity::Is::Functions) {
        entity = resolve(name);
    }
    if (lacks_arguments(entity, last)) {
        Values args = evaluate_all(arguments);
        const HostType* type = deduce_class(entity, last, args);
        return construct(type, std::move(args), e.span);
    }
    if (entity.is == Entity::Is::Type || entity.is == Entity::Is::Template ||
        (entity.is == Entity::Is::Library && entity.api->type)) {
        const HostType* type = as_type(entity, last).type;
        Values args = evaluate_all(arguments);
        if (type->is(Kind::Number) && args.size() == 1 && is_symbolic(args[0]->type)) {
            throw advice().host_cast(e.span, args[0], type);
        }
        return construct(type, std::move(args), e.span);
    }
    if (entity.is != Entity::Is::Functions && (entity.is != Entity::Is::Library || entity.api->constant)) {
        const Value function = value_of(entity, last, entity.is == Entity::Is::Field ? this_object(last) : Value{});
        if (function->type->is_sequence() && arguments.size() == 1) {
            throw advice().wrong_brackets(Rejection(e.span, "'{}' is '{}', which cannot be called, only indexed",
                                                    last.text, function->type->name),
                                          e);
        }
        return call(function, evaluate_all(arguments), e.span);
    }
    Overloads overloads{{last.text, last.span}, entity.functions, {}, evaluate_template_arguments(last)};
    overloads.type = entity.type.type;
    overloads.is_qualified = !is_bare;
    if (entity.api) {
        overloads.library = entity.api->overloads;
    }
    const HostType* base = frame_->self && entity.api ? library_base(frame_->self->type) : nullptr;
    if (base && find_api(base->owners, last.text) == entity.api) {
        overloads.self = as_library_base(this_object(last));
        overloads.type = base;
    } else if (frame_->self && entity.scope && distance_to_base(frame_->self->type, entity.scope->owner) >= 0) {
        overloads.self = this_object(last);
        overloads.self.is_const = frame_->match && frame_->match->function->declaration->is_const;
    }
    Values args = evaluate_all(arguments);
    // A member hides what lies outside its class, but other functions share their name with the library's.
    if (is_bare && !entity.scope && !overloads.self.object) {
        add_visible_overloads(overloads);
        // Those that are declared after the call count only if nothing else fits.
        const auto is_later = [&](const Function* f) { return f->declaration->name.last().order.follows(last.order); };
        if (std::ranges::any_of(overloads.functions, is_later)) {
            Overloads earlier = overloads;
            std::erase_if(earlier.functions, is_later);
            overloads = best_match(earlier, args) ? earlier : overloads;
        }
    }
    // The functions for a class of the standard library are its friends, also where `std::` is written.
    if (!entity.scope && !overloads.self.object && (is_bare || (entity.api && entity.api->owner == "std"))) {
        add_associated_overloads(args, overloads);
    }
    if (const std::optional<Match> match = best_match(overloads, args)) {
        return invoke(*match, overloads, std::move(args), e.span);
    }
    const bool is_standard = entity.api && (entity.api->owner == "std" || entity.api->owner == "C");
    // For anything but numbers these take the form with a list, which cannot get in the way of Halide's.
    if (is_standard && (last.text == "min" || last.text == "max") && args.size() == 2 &&
        args[0]->type == args[1]->type && !is_symbolic(args[0]->type)) {
        const Value list = make(plain_type(Kind::Braces), e.span);
        list->extra = std::move(args);
        return call_best(overloads, {list}, e.span);
    }
    if (const std::optional<Rejection> better = is_standard ? advice().host_function(name, args) : std::nullopt) {
        throw Rejection(*better);
    }
    throw no_match(overloads, args, e.span);
}

/// C++ also looks for it beside the types of its arguments.
Value Interpreter::call_undeclared(const NamePart& name, Values args, Span span) {
    Overloads overloads{.name = {name.text, name.span}, .template_arguments = evaluate_template_arguments(name)};
    add_associated_overloads(args, overloads);
    const auto is_standard = [&](const Value& arg) {
        const HostType* type = arg->type;
        return (type->is_container() && !type->is_c_array()) || type->is(Kind::Pointer) || type->is(Kind::String) ||
               type->is(Kind::Pair) || type->is(Kind::Stream) ||
               (type->definition && type->definition->home == standard_);
    };
    if (const Entity standard = std::ranges::any_of(args, is_standard) ? usable(standard_->find(name.text)) : Entity{};
        standard.api) {
        add_new(overloads.functions, standard.functions);
        add_new(overloads.library, standard.api->overloads);
    }
    if (overloads.functions.empty() && overloads.library.empty()) {
        throw unknown_name(name);
    }
    return call_best(overloads, std::move(args), span);
}

Value Interpreter::call_standard(std::string_view name, Values args, Span span) {
    const Entity entity = usable(standard_->find(name));
    return call_best({.name = {name, span}, .functions = entity.functions}, std::move(args), span);
}

void Interpreter::add_visible_overloads(Overloads& overloads) {
    const std::string_view name = overloads.name.text;
    bool is_hidden = false;
    for (const Scope* from = scope_; from; from = from->parent) {
        if (const ApiName* api = from->owner ? nullptr : find_api(from->libraries, name)) {
            add_new(overloads.library, api->overloads);
        }
        for (const Scope* used : from->used) {
            const Entity entity = usable(used->find(name));
            if (entity.api) {
                add_new(overloads.library, entity.api->overloads);
            }
            if (!is_hidden) {
                add_new(overloads.functions, entity.functions);
            }
        }
        is_hidden = is_hidden || from->names.contains(name);
    }
}

void Interpreter::add_associated_overloads(const Values& args, Overloads& overloads) {
    std::vector<const HostType*> types;
    for (const Value& arg : args) {
        if (arg->type->definition) {
            types.push_back(arg->type);
        } else if (!arg->type->arguments.empty() && arg->type->element()->definition) {
            types.push_back(arg->type->element());
        }
    }
    for (size_t i = 0; i < types.size(); i++) {
        const Class* definition = types[i]->definition;
        if (!definition || !definition->home) {
            continue;
        }
        for (Function* function : definition->friends) {
            if (function->declaration->name.last().text == overloads.name.text) {
                add_new(overloads.functions, {function});
            }
        }
        const Scope* own = namespace_in(unit_, *definition->home);
        const Scope* home = own ? own : definition->home;
        if (const auto found = home->names.find(overloads.name.text); found != home->names.end()) {
            add_new(overloads.functions, found->second.functions);
        }
        for (const Class::Field& base : definition->bases()) {
            types.push_back(base.type);
        }
    }
}

bool Interpreter::has_method(const Value& object, std::string_view name) const {
    if (const Class* definition = object->type->definition) {
        const Entity::Is meaning = definition->scope.find(name).is;
        return meaning == Entity::Is::Functions || (name == "operator()" && has_callable_base(object->type)) ||
               (meaning == Entity::Is::Library && library_base(object->type));
    }
    return find_api(object->type->owners, name) != nullptr;
}

Interpreter::Overloads Interpreter::methods(const Value& object, const NamePart& name) {
    const Entity member = find_member({.is = Entity::Is::Type, .type = {object->type}}, name);
    Overloads overloads{{name.text, name.span}, member.functions, {}, evaluate_template_arguments(name), object};
    if (member.api) {
        require_supported(*member.api, name.span);
        overloads.library = member.api->overloads;
        overloads.self = as_library_base(object);
    }
    overloads.type = overloads.self->type;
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
    if (has_callable_base(callee->type)) {
        return call_callable_base(callee, std::move(args), span);
    }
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
    Value result = call_best({.name = name,
                              .functions = closure.functions,
                              .template_arguments = closure.template_arguments,
                              .self = {closure.self}},
                             std::move(args), span);
    return signature.empty() || result->type == signature[0]
               ? result
               : convert_explicitly(std::move(result), signature[0], span);
}

Value Interpreter::call_best(const Overloads& overloads, Values args, Span span) {
    const std::optional<Match> match = best_match(overloads, args);
    if (!match) {
        throw no_match(overloads, args, span ? span : overloads.name.span);
    }
    Value result = invoke(*match, overloads, std::move(args), span);
    if (overloads.self.object && !overloads.self.is_lvalue && result.kind() == Kind::Pointer) {
        temporaries_.push_back(overloads.self.object);
    }
    return result;
}

Value Interpreter::invoke(const Match& match, const Overloads& overloads, Values args, Span span) {
    if (match.library) {
        return invoke_library(match, overloads, std::move(args), span);
    }
    const Function& function = *match.function;
    if (!function.declaration->result) {
        Value object = make(overloads.type, span);
        invoke_function(match, object.object, std::move(args), span);
        return object;
    }
    Ref self = function.owner ? base_part(overloads.self.object, function.owner) : overloads.self.object;
    if (function.is_method && !self) {
        throw Rejection(overloads.name.span, "'{}' needs an object, and there is none here", overloads.name.text);
    }
    if (!function.is_virtual || overloads.is_qualified) {
        return invoke_function(match, std::move(self), std::move(args), span);
    }
    Match dispatched = match;
    std::tie(dispatched.overrider, self) = final_overrider(function, self);
    return invoke_function(dispatched, std::move(self), std::move(args), span);
}

void Interpreter::declare_parameters(const Match& match, const FunctionSyntax& syntax, const Values& args, Span span) {
    const auto given = [&](size_t i) {
        const DeclaredType type = match.parameters[i];
        // A temporary becomes the parameter itself.
        if (!type.is_reference && args[i].kind() == Kind::Class && (!type.type || type.type == args[i]->type) &&
            !args[i].is_lvalue && args[i].object.use_count() == 1 && !derived_part(*args[i].object)) {
            return Value{args[i].object, args[i].span, true, type.is_const};
        }
        if (type.is_rvalue && !args[i].is_lvalue) {
            Value value = bind(type, args[i]);
            value.was_temporary = true;
            return value;
        }
        return bind(type, type.type || type.is_reference ? args[i] : decay_array(args[i]));
    };
    const auto variable = [](const Value& value) {
        return Entity{.is = Entity::Is::Variable,
                      .object = value.object,
                      .type = {value->type, false, value.is_const, value.was_temporary}};
    };
    for (size_t i = 0; i < syntax.parameters.size(); i++) {
        const Declarator& parameter = syntax.parameters[i];
        Entity entity{.is = Entity::Is::Pack};
        if (parameter.expanded.empty() && i < args.size()) {
            entity = variable(given(i));
            if (!match.parameters[i].is_reference && entity.object->type->is(Kind::Class)) {
                scope_->owned.push_back(entity.object);
            }
        } else if (parameter.expanded.empty()) {
            const DeclaredType type = resolve_type(*parameter.type);
            // A default argument means what it does where it is written.
            const Inner declared(*this, match.function->scope);
            scope_->names.insert(match.bindings.begin(), match.bindings.end());
            entity = variable(initial_value(type, match.function->declaration->parameters[i].initializer, span));
        }
        for (size_t rest = i; !parameter.expanded.empty() && rest < args.size(); rest++) {
            entity.elements.push_back(variable(given(rest)));
        }
        if (!parameter.name.parts.empty()) {
            scope_->declare(parameter.name.last(), std::move(entity));
        }
    }
}

DeclaredType Interpreter::result_type(const FunctionSyntax& syntax) {
    if (!syntax.result) {
        return {plain_type(Kind::Void)};
    }
    // Where the type cannot be told beforehand, the value that is returned gives it.
    return syntax.result->kind == TypeSyntax::Kind::Decltype ? DeclaredType{static_type(*syntax.result->operand)}
                                                             : resolve_type(*syntax.result);
}

Value Interpreter::invoke_function(const Match& match, Ref self, Values args, Span span) {
    const Function& declared = match.overrider ? *match.overrider : *match.function;
    const FunctionSyntax* special = specialisation_for(match);
    const bool is_here = special ? special->body != nullptr
                                 : !declared.linked && (declared.definition || declared.declaration->is_defaulted);
    const Function& function = is_here ? declared : link(&declared, span);
    if (&function != &declared) {
        Match linked = match;
        linked.function = &function;
        special = specialisation_for(linked);
    }
    const NamePart& name = function.declaration->name.last();
    const FunctionSyntax* syntax = special ? special : function.definition ? function.definition : function.declaration;
    if (!syntax->body && !syntax->is_defaulted) {
        throw undefined(name, "body", span);
    }
    const bool is_generic = !match.bindings.empty() || (function.owner && function.owner->definition->origin);
    const Temporarily in_unit(
        unit_, units_.size() == 1 || is_generic || !name.span ? unit_ : std::max(function.scope->enclosing_unit(), 0));
    const Inner inner(*this, function.scope);
    for (const auto& [parameter, entity] : special ? decltype(match.bindings){} : match.bindings) {
        scope_->names.emplace(name_in(*syntax, *match.function->declaration, parameter), entity);
    }
    const Temporarily from_user(library_call_, placed(span));
    // They live as long as the call, in case a parameter is a pointer into one.
    const Values arguments = std::move(args);
    declare_parameters(match, *syntax, arguments, span);
    Frame frame{.self = std::move(self), .result = result_type(*syntax), .match = &match, .parameters = scope_};
    const Temporarily in_function(frame_, &frame);
    const int failures = failures_;
    enter(name.span ? span : Span{});
    try {
        if (!syntax->result) {
            initialise_fields(frame.self, syntax, span);
        }
        require_no_jump(syntax->body ? execute(*syntax->body) : Flow::Next);
        if (!syntax->result) {
            frame.self->awaits_destructor = frame.self->type->definition->destructor != nullptr;
        } else if (syntax->is_defaulted && name.text == "operator=" && !arguments.empty()) {
            frame.returned = {frame.self, span, true};
            assign_fields(frame.returned, arguments[0], span);
        }
    } catch (Rejection& rejection) {
        rejection.diagnostic.span = placed(rejection.diagnostic.span);
        throw;
    }
    leave();
    if (frame.returned.object) {
        frame.returned.span = span;
        return std::move(frame.returned);
    }
    if (frame.result.type && !frame.result.type->is(Kind::Void) && name.text != "main") {
        if (failures_ > failures) {
            throw FollowOn();
        }
        throw Rejection(syntax->name.last().span, "'{}' ends without returning a value", name.text);
    }
    return make(plain_type(Kind::Void), span);
}

Value Interpreter::invoke_library(const Match& match, const Overloads& overloads, Values args, Span span) {
    const ApiEntry& entry = *match.library->entry;
    span = placed(span);
    if (match.library->needs_object && !overloads.self.object) {
        throw Rejection(overloads.name.span, "'{}' needs an object, and there is none here", overloads.name.text);
    }
    for (size_t i = 0; i < args.size(); i++) {
        args[i] = convert(std::move(args[i]), match.parameters[i].type);
        // The function may be one that gives it a value.
        args[i]->is_unset = false;
    }
    Call call{*this,
              builder_,
              entry,
              span,
              placed(overloads.name.span),
              overloads.self,
              overloads.type,
              std::move(args),
              overloads.template_arguments};
    const int32_t first_origin = builder_.ir().origins.size();
    Value result = run_library(*match.library, call);
    if (Transcript* transcript = builder_.request.transcript) {
        transcript->note(call, first_origin);
    }
    result.span = span;
    return result;
}

Value Interpreter::read_library_constant(const ApiName& api, const NamePart& name, const Value& self,
                                         const HostType* owner) {
    require_supported(api, name.span);
    if (api.type) {
        throw Rejection(name.span, "'{}' is a type, not a value", name.text);
    }
    if (!api.constant && self.object) {
        Rejection rejection(name.span, "'{}' is a function, so it must be called", name.text);
        if (std::ranges::count(api.overloads, 0, &ApiOverload::required) != 0) {
            rejection.diagnostic.fix(name.span, fmt::format("{}()", name.text));
        }
        throw std::move(rejection);
    }
    if (!api.constant) {
        throw Rejection(name.span, "'{}' is a function, so it must be called", name.text)
            .note({},
                  fmt::format("a variable of this name must be declared first; to pass the function itself, write &{}",
                              name.text));
    }
    if (api.constant->parameters == "field" && !self.object) {
        throw Rejection(name.span, "'{}' needs an object, and there is none here", name.text);
    }
    Call call{*this, builder_, *api.constant, name.span, name.span, self};
    call.type = owner;
    call.template_arguments = evaluate_template_arguments(name);
    return api.constant->run(call);
}

} // namespace lw::front
