#include "engine/front/host/interpreter.h"
#include "engine/front/host/recovery/advice.h"
#include "engine/front/library/api.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/generators/registration.h"

#include <algorithm>

namespace lw::front {

Value Interpreter::bind(DeclaredType type, Value value) {
    const Span span = value.span;
    if (!type.type && value.kind() == Kind::Braces && !value->as<Values>().empty()) {
        const HostType* element = value->as<Values>()[0]->type;
        type.type = types_.vector_of(element->is(Kind::Braces) ? plain_type(Kind::Void) : element);
    }
    if (type.type) {
        value = convert(std::move(value), type.type);
    }
    if (type.is_reference && (value.is_lvalue || value.is_expiring || value.kind() == Kind::Class ||
                              (value->type->is_container() && type.is_const))) {
        value->is_unset = false;
        return {std::move(value.object), span, true, value.is_const || type.is_const};
    }
    return {own(std::move(value)), span, true, type.is_const};
}

Value Interpreter::initial_value(DeclaredType type, const Initializer& initializer, Span span, Span written) {
    Values args;
    if (initializer.form == Initializer::Form::Equals && type.type && type.type->is(Kind::Number) &&
        !type.is_reference) {
        const Expression& given = *initializer.arguments[0];
        Term term = evaluate_term(given);
        if (term.type) {
            return {make_number(type.type, term.number, given.span).object, given.span, true, type.is_const};
        }
        args.push_back(std::move(term.value));
    } else {
        args = evaluate_all(initializer.arguments);
    }
    const bool is_braced = initializer.form == Initializer::Form::Braces;
    Value value;
    if (initializer.form == Initializer::Form::Equals || !type.type || type.is_reference) {
        args = is_braced ? Values(args[0]->as<Values>()) : args;
        if (args.size() != 1) {
            throw Rejection(span, "'auto' or a reference needs one initial value");
        }
        value = type.type || type.is_reference ? std::move(args[0]) : decay_array(std::move(args[0]));
        if (written && type.type && !type.is_reference && value.kind() != Kind::Braces &&
            rank(value, type.type) == Rank::None) {
            throw Advice::wrong_declaration(value, type.type, written);
        }
        value = type.type && !type.is_reference ? convert(std::move(value), type.type) : value;
        args.clear();
    } else {
        span = join(span, initializer.span);
        if (is_braced) {
            args[0].span = span;
        }
        value = is_braced ? convert(std::move(args[0]), type.type) : construct(type.type, std::move(args), span);
    }
    // A new object becomes the variable itself, even if a lambda in it has captured `this`.
    if (value.kind() == Kind::Class && !type.is_reference && !value.is_lvalue && !value.is_expiring &&
        !derived_part(*value.object)) {
        return {std::move(value.object), value.span, true, type.is_const};
    }
    type.type = type.is_reference ? type.type : nullptr;
    return bind(type, std::move(value));
}

Value Interpreter::initial_value(const Declarator& declarator) {
    const Initializer& initializer = declarator.initializer;
    const TypeSyntax& syntax = *declarator.type;
    if (!declarator.bindings.empty() && initializer.form == Initializer::Form::Equals) {
        return bind(resolve_type(syntax), evaluate(*initializer.arguments[0]));
    }
    if (syntax.kind != TypeSyntax::Kind::Named) {
        return initial_value(resolve_type(syntax), initializer, declarator.span);
    }
    const HostType* keyword = syntax.name.global ? keyword_type(syntax.name.parts[0].text) : nullptr;
    const Entity entity = keyword ? Entity{} : resolve(syntax.name);
    if (keyword || !lacks_arguments(entity, syntax.name.last())) {
        const DeclaredType named = keyword ? DeclaredType{keyword} : as_type(entity, syntax.name.last());
        return initial_value({named.type, named.is_reference || syntax.is_reference, named.is_const || syntax.is_const,
                              named.is_rvalue || syntax.is_rvalue},
                             initializer, declarator.span, syntax.span);
    }
    const Values args = evaluate_all(initializer.arguments);
    const bool is_list = args.size() == 1 && args[0].kind() == Kind::Braces;
    const bool is_counted = !is_list && args.size() == 2 && syntax.name.last().text == "vector";
    const HostType* type = deduce_class(entity, syntax.name.last(),
                                        is_list      ? args[0]->as<Values>()
                                        : is_counted ? Values{args[1]}
                                                     : args);
    return bind({.is_const = syntax.is_const},
                is_list ? convert(args[0], type) : construct(type, args, declarator.span));
}

void Interpreter::declare_variable(const Declarator& declarator, const Value& value) {
    const auto declare = [&](const NamePart& name, const Ref& object) {
        scope_->declare(name,
                        {.is = Entity::Is::Variable, .object = object, .type = {object->type, false, value.is_const}});
        if (name.span && !object->type->is(Kind::Number)) {
            builder_.name(*object, name.text, name.span);
        }
    };
    if (declarator.bindings.empty()) {
        declare(declarator.name.last(), value.object);
        return;
    }
    const Kind kind = value.kind();
    if (kind != Kind::Pair && kind != Kind::Array && kind != Kind::Class && kind != Kind::Range) {
        throw Rejection(declarator.span, "'{}' cannot be taken apart by a structured binding", value->type->name)
            .note({}, "that takes a pair, a tuple, an array or a struct; elements of other things are reached with "
                      "[0], [1] and so on");
    }
    if (value->parts.size() != declarator.bindings.size()) {
        throw Rejection(declarator.span, "'{}' does not have {} parts", value->type->name, declarator.bindings.size());
    }
    for (size_t i = 0; i < declarator.bindings.size(); i++) {
        declare(declarator.bindings[i], value->parts[i]);
    }
}

void Interpreter::declare_static(const Declarator& declarator, bool is_defined) {
    if (!is_defined) {
        scope_->declare(declarator.name.last(),
                        {.is = Entity::Is::Variable, .type = resolve_type(*declarator.type), .scope = scope_});
        return;
    }
    if (!scope_->is_local) {
        declare_variable(declarator, initial_value(declarator));
        return;
    }
    TemplateArguments instance;
    if (frame_->match) {
        instance = frame_->match->arguments;
        instance.push_back({frame_->match->function->owner});
    }
    // A constant in a generic lambda may depend on its arguments, so it is worked out again each time.
    const bool is_constant = declarator.type->is_const && declarator.initializer.form == Initializer::Form::Equals &&
                             declarator.initializer.arguments[0]->kind != Expression::Kind::Call &&
                             declarator.type->kind == TypeSyntax::Kind::Named &&
                             !declarator.type->name.last().has_arguments;
    auto& known = statics_[&declarator];
    auto found = std::ranges::find(known, instance, [](const auto& pair) { return pair.first; });
    if (found == known.end() || (is_constant && found->second.kind() == Kind::Number)) {
        Value value = initial_value(declarator);
        std::erase_if(known, [&](const auto& pair) { return pair.first == instance; });
        found = known.insert(known.end(), {instance, std::move(value)});
    }
    declare_variable(declarator, found->second);
    scope_->names[declarator.name.last().text].is_static = true;
}

/// As in `int Steps::made = 0;`.
void Interpreter::define_static(const Declarator& declarator) {
    const Entity owner = resolve_qualifier(declarator.name);
    const NamePart& name = declarator.name.last();
    Scope* scope = owner.type.type && owner.type.type->definition ? &owner.type.type->definition->scope : owner.scope;
    const Entity known = find_member(owner, name);
    // Another unit has read the same header.
    if (known.object && known.span == name.span) {
        return;
    }
    if (known.is != Entity::Is::Variable || !scope ||
        (known.object && declarator.initializer.form != Initializer::Form::None)) {
        throw Rejection(name.span, "'{}' is no static member that still lacks its definition", name.text);
    }
    if (!known.object) {
        DeclaredType type = resolve_type(*declarator.type);
        type.type = type.type && type.type->is_c_array() && type.type->length < 0 ? known.type.type : type.type;
        const Temporarily in_class(scope_, member_scope(*scope));
        const Value value = initial_value(type, declarator.initializer, declarator.span);
        scope->names[name.text] = {.is = Entity::Is::Variable,
                                   .span = name.span,
                                   .object = value.object,
                                   .type = {value->type, false, value.is_const}};
        builder_.name(*value.object, name.text, name.span);
    }
}

void Interpreter::define_variable(const Declarator& declarator) {
    const TypeSyntax& syntax = *declarator.type;
    const std::vector<const Expression*>& given = declarator.initializer.arguments;
    if (!given.empty() && given[0]->lambda && syntax.kind != TypeSyntax::Kind::Auto && !syntax.is_reference &&
        !declarator.name.parts.empty() && concrete_type(syntax)->is(Kind::Callable)) {
        // It is declared first, so that a `std::function` can call itself.
        const Value variable = bind(resolve_type(syntax), make(concrete_type(syntax), declarator.span));
        declare_variable(declarator, variable);
        overwrite(*variable.object, *initial_value(declarator).object);
        return;
    }
    const Value value = initial_value(declarator);
    declare_variable(declarator, value);
    if (!scope_->is_local) {
        return;
    }
    if (value.kind() == Kind::Number) {
        value->is_unset = declarator.initializer.form == Initializer::Form::None && declarator.span;
    } else if ((has_destructors_ || (value.kind() == Kind::Class && !syntax.is_reference)) &&
               value.object.use_count() <= 2) {
        // Only its name holds it, so it is no reference to another variable, though it may be one to part of a
        // temporary.
        Ref whole = value.object;
        while (const Ref derived = derived_part(*whole)) {
            whole = derived;
        }
        scope_->owned.push_back(whole);
    }
}

Interpreter::Flow Interpreter::execute_node(const Statement::Variables& node, Span) {
    for (const Declarator& declarator : node.declarators) {
        const bool has_value = declarator.initializer.form != Initializer::Form::None;
        const bool is_named = !declarator.name.parts.empty();
        const auto is_global = [&] {
            const auto known = scope_->names.find(declarator.name.last().text);
            return !scope_->is_local ||
                   (known != scope_->names.end() && known->second.is == Entity::Is::Variable && !known->second.object);
        };
        if (declarator.name.parts.size() > 1) {
            define_static(declarator);
        } else if (is_named && ((!scope_->path.empty() && is_global()) || (node.is_extern && !has_value))) {
            define_global(node, declarator);
        } else if (is_named && node.is_static) {
            declare_static(declarator, has_value || node.is_inline || !scope_->owner);
        } else {
            define_variable(declarator);
        }
    }
    return Flow::Next;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Alias& node, Span) {
    const HostType* type = concrete_type(*node.type);
    // As in `typedef struct Point {...} Point;`.
    if (const auto known = scope_->names.find(node.name.text);
        known != scope_->names.end() && known->second.is == Entity::Is::Type && known->second.type.type == type) {
        return Flow::Next;
    }
    scope_->declare(node.name, {.is = Entity::Is::Type, .type = resolve_type(*node.type), .is_internal = true});
    return Flow::Next;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Using& node, Span) {
    // Naming something that we lack is no error until it is used.
    const NamePart& last = node.target.last();
    Entity entity = node.target.parts.size() > 1 ? find_member(resolve_qualifier(node.target), last)
                                                 : usable(scope_->look_up(last.text));
    if (entity.is == Entity::Is::Nothing) {
        throw unknown_name(last);
    }
    if (!node.as.text.empty()) {
        entity.is_internal = entity.is != Entity::Is::Functions;
        const auto [place, is_new] = scope_->names.try_emplace(node.as.text, entity);
        for (Function* function : entity.functions) {
            if (std::ranges::count(place->second.functions, function) == 0) {
                place->second.functions.push_back(function);
            }
        }
    } else if (entity.is == Entity::Is::Namespace) {
        std::vector<Scope*> reached = entity.scope->used;
        reached.push_back(entity.scope);
        for (Scope* scope : reached) {
            if (std::ranges::count(scope_->used, scope) == 0) {
                scope_->used.push_back(scope);
            }
        }
    } else if (!entity.api || entity.api->is_supported()) {
        throw Rejection(last.span, "'{}' is not a namespace", last.text);
    }
    return Flow::Next;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Namespace& node, Span span) {
    if (scope_->is_local && scope_ != global_) {
        throw Rejection(span, "a namespace cannot stand inside a function");
    }
    Scope* scope = scope_;
    for (const NamePart& name : node.path) {
        // The namespaces that are built in lie just outside the global one.
        const Scope* owner = scope->path == "::" && !scope->names.contains(name.text) ? scope->parent : scope;
        const auto known = owner->names.find(name.text);
        if (known != owner->names.end() && known->second.is == Entity::Is::Namespace) {
            scope = known->second.scope;
        } else if (owner != scope || known == owner->names.end()) {
            Scope* outer = std::exchange(scope, add_namespace(*scope, name.text));
            outer->names[name.text].span = name.span;
        } else {
            scope->declare(name, {});
        }
    }
    // What the user adds to `std` may name the user's own types.
    if (scope == standard_) {
        scope = &scopes_.emplace_back(Scope{.parent = scope_, .is_local = false, .used = {standard_}});
    }
    const Temporarily unnamed(in_unnamed_namespace_, in_unnamed_namespace_ || node.is_unnamed);
    const Temporarily in_namespace(scope_, scope);
    return execute_all(node.body);
}

Interpreter::Flow Interpreter::execute_node(const Statement::Registration& node, Span) {
    const HostType* type = concrete_type(*node.type);
    if (!type->is(Kind::Class) || !type->definition->is_generator) {
        throw Rejection(node.type->span, "'{}' does not derive from 'Generator'", type->name);
    }
    const auto twin =
        std::ranges::find(generators_, node.name.text, [](const Registered& other) { return other.name.text; });
    if (units_[unit_].is_sought) {
        return Flow::Next;
    }
    if (twin != generators_.end()) {
        throw Rejection(node.name.span, "two generators are registered as '{}'", node.name.text)
            .note(twin->name.span, "this is the other");
    }
    generators_.push_back({type, node.name});
    if (std::string stub = stub_source(*this, builder_, generators_.back(), node.stub); !stub.empty()) {
        execute_all(parse_library(std::move(stub)).top);
    }
    return Flow::Next;
}

} // namespace lw::front
