#include "engine/front/host/interpreter.h"
#include "engine/front/library/api.h"
#include "engine/front/library/builder.h"

#include <algorithm>

namespace lw::front {
namespace {

/// Classes and functions are kept to the end of the run, so declaring one costs as much as the memory that it takes.
constexpr int64_t steps_per_declaration = 100;

/// The overloads that a function of this name joins.
std::vector<Function*>& overloads_named(Scope& scope, const NamePart& name, bool is_member) {
    const auto found = scope.names.find(name.text);
    if (found != scope.names.end() && found->second.is == Entity::Is::Functions) {
        return found->second.functions;
    }
    return scope.declare(name, {.is = Entity::Is::Functions, .scope = is_member ? &scope : nullptr}).functions;
}

} // namespace

Value Interpreter::bind(DeclaredType type, Value value) {
    const Span span = value.span;
    if (!type.type && value.kind() == Kind::Braces && !value->as<Values>().empty()) {
        const HostType* element = value->as<Values>()[0]->type;
        type.type = types_.vector_of(element->is(Kind::Braces) ? plain_type(Kind::Void) : element);
    }
    if (type.type) {
        value = convert(std::move(value), type.type);
    }
    if (type.is_reference && value.is_lvalue) {
        value.is_const = value.is_const || type.is_const;
        return value;
    }
    return {own(std::move(value)), span, true, type.is_const};
}

Value Interpreter::initial_value(DeclaredType type, const Initializer& initializer, Span span) {
    Values args = evaluate_all(initializer.arguments);
    if (initializer.form == Initializer::Form::Equals) {
        return bind(type, std::move(args[0]));
    }
    const bool is_braced = initializer.form == Initializer::Form::Braces;
    if (!type.type || type.is_reference) {
        args = is_braced ? Values(args[0]->as<Values>()) : args;
        if (args.size() != 1) {
            throw Rejection(span, "'auto' or a reference needs one initial value");
        }
        return bind(type, std::move(args[0]));
    }
    span = join(span, initializer.span);
    if (is_braced) {
        args[0].span = span;
    }
    return bind({.is_const = type.is_const},
                is_braced ? convert(std::move(args[0]), type.type) : construct(type.type, std::move(args), span));
}

void Interpreter::declare_variable(const Declarator& declarator, const Value& value) {
    const auto declare = [&](const NamePart& name, const Ref& object) {
        scope_->declare(name,
                        {.is = Entity::Is::Variable, .object = object, .type = {object->type, false, value.is_const}});
        builder_.name(*object, name.text, name.span);
    };
    if (declarator.bindings.empty()) {
        declare(declarator.name.last(), value.object);
        return;
    }
    if (value->parts.size() != declarator.bindings.size()) {
        throw Rejection(declarator.span, "'{}' does not have {} parts", value->type->name, declarator.bindings.size());
    }
    for (size_t i = 0; i < declarator.bindings.size(); i++) {
        declare(declarator.bindings[i], value->parts[i]);
    }
}

Interpreter::Flow Interpreter::execute_node(const Statement::Variables& node, Span) {
    for (const Declarator& declarator : node.declarators) {
        if (node.is_extern && declarator.initializer.form == Initializer::Form::None) {
            continue;
        }
        if (declarator.name.parts.size() > 1) {
            throw unsupported(declarator.span, "defining a static member outside its class");
        }
        const DeclaredType type = resolve_type(*declarator.type);
        if (!node.is_static || declarator.name.parts.empty()) {
            // So that a `std::function` can call itself.
            const bool may_recurse = type.type && type.type->is(Kind::Callable) && !type.is_reference;
            if (may_recurse) {
                Value variable = bind(type, make(type.type, declarator.span));
                declare_variable(declarator, variable);
                overwrite(*variable.object,
                          *initial_value({type.type}, declarator.initializer, declarator.span).object);
            } else {
                declare_variable(declarator, initial_value(type, declarator.initializer, declarator.span));
            }
            continue;
        }
        // A constant may depend on a template's arguments, so it is worked out again each time.
        if (!statics_.contains(&declarator) || (type.is_const && type.type && type.type->is(Kind::Number))) {
            statics_[&declarator] = initial_value(type, declarator.initializer, declarator.span);
        }
        declare_variable(declarator, statics_[&declarator]);
        scope_->names[declarator.name.last().text].is_static = true;
    }
    return Flow::Next;
}

bool Interpreter::same_parameters(const FunctionSyntax& a, const FunctionSyntax& b, Scope& scope) {
    if (a.parameters.size() != b.parameters.size() || a.is_const != b.is_const ||
        a.template_parameters.size() != b.template_parameters.size()) {
        return false;
    }
    if (!a.template_parameters.empty()) {
        return !a.body;
    }
    const Inner inner(*this, &scope);
    return std::ranges::equal(a.parameters, b.parameters, [&](const Declarator& first, const Declarator& second) {
        return resolve_type(*first.type).type == resolve_type(*second.type).type;
    });
}

void Interpreter::declare_function(const FunctionSyntax& syntax, Scope& scope, std::vector<Function*>& overloads,
                                   bool is_method) {
    spend(syntax.name.span, steps_per_declaration);
    if (syntax.is_specialisation) {
        throw unsupported(syntax.name.span, "specialising a function template");
    }
    for (Function* known : overloads) {
        if (syntax.name.last().text == conversion_name || !same_parameters(*known->declaration, syntax, scope)) {
            continue;
        }
        if (known->definition && syntax.body) {
            throw Rejection(syntax.name.span, "'{}' is defined twice", syntax.name.last().text)
                .note(known->definition->name.span, "it is first defined here");
        }
        known->definition = syntax.body ? &syntax : known->definition;
        return;
    }
    if (syntax.name.parts.size() > 1) {
        throw Rejection(syntax.name.span, "no '{}' with these parameters was declared", syntax.name.last().text);
    }
    overloads.push_back(
        &functions_.emplace_back(Function{&syntax, syntax.body ? &syntax : nullptr, &scope, is_method}));
}

Interpreter::Flow Interpreter::execute_node(const Statement::Function& node, Span) {
    const FunctionSyntax& syntax = *node.syntax;
    const NamePart& name = syntax.name.last();
    if (scope_->is_local && scope_ != global_) {
        throw Rejection(name.span, "the function '{}' is declared inside another; is a '}}' missing before it?",
                        name.text)
            .note({}, "a variable without arguments takes no parentheses");
    }
    if (syntax.name.parts.size() == 1) {
        declare_function(syntax, *scope_, overloads_named(*scope_, name, false), false);
        return Flow::Next;
    }
    const Entity owner = resolve_qualifier(syntax.name);
    Class* definition = owner.type.type ? owner.type.type->definition : nullptr;
    if (!definition && !owner.scope) {
        throw Rejection(name.span, "a member cannot be added to '{}'", owner.type.type->name);
    }
    Scope& scope = definition ? definition->scope : *owner.scope;
    std::vector<Function*> overloads =
        syntax.result || !definition ? find_member(owner, name).functions : definition->constructors;
    declare_function(syntax, scope, overloads, false);
    return Flow::Next;
}

Scope* Interpreter::lasting_scope() {
    if (!scope_->is_local || scope_ == global_) {
        return scope_;
    }
    Scope& lasting = scopes_.emplace_back(Scope{.parent = scope_, .is_local = false});
    for (; lasting.parent->is_local && lasting.parent != global_; lasting.parent = lasting.parent->parent) {
        for (const auto& [name, entity] : lasting.parent->names) {
            if (entity.is != Entity::Is::Variable || entity.type.is_const || entity.is_static) {
                spend(entity.span, 10);
                lasting.names.emplace(name, entity);
            }
        }
        lasting.used.insert(lasting.used.begin(), lasting.parent->used.begin(), lasting.parent->used.end());
    }
    return &lasting;
}

void Interpreter::declare_member(Class& owner, const Statement& member) {
    if (const auto* function = member.as<Statement::Function>()) {
        const FunctionSyntax& syntax = *function->syntax;
        const NamePart& name = syntax.name.last();
        std::vector<Function*>& overloads = !syntax.result                 ? owner.constructors
                                            : name.text == conversion_name ? owner.conversions
                                                                           : overloads_named(owner.scope, name, true);
        // We copy field by field anyway, so `= default` with a parameter adds nothing.
        if (!syntax.is_defaulted || syntax.parameters.empty()) {
            declare_function(syntax, owner.scope, overloads, !syntax.is_static);
        } else if (syntax.result && overloads.empty()) {
            owner.scope.names.erase(name.text);
        }
        return;
    }
    const auto* variables = member.as<Statement::Variables>();
    if (!variables || variables->is_static) {
        execute(member);
        return;
    }
    for (const Declarator& field : variables->declarators) {
        const DeclaredType type = resolve_type(*field.type);
        if (type.is_reference || !type.type || field.name.parts.empty()) {
            throw unsupported(field.span, "a field that is a reference or 'auto'");
        }
        const int index = static_cast<int>(owner.fields.size());
        owner.scope.declare(field.name.last(),
                            {.is = Entity::Is::Field, .type = type, .field = index, .scope = &owner.scope});
        owner.fields.push_back({&field, type.type});
    }
}

Interpreter::Flow Interpreter::execute_node(const Statement::Class& node, Span span) {
    spend(span, steps_per_declaration);
    if (node.is_template) {
        scope_->names[node.name.text] = {.is = Entity::Is::Template};
        return Flow::Next;
    }
    const auto known = scope_->names.find(node.name.text);
    const HostType* type =
        known != scope_->names.end() && known->second.is == Entity::Is::Type ? known->second.type.type : nullptr;
    if (!type || !type->is(Kind::Class) || (node.is_defined && type->definition->is_complete)) {
        type = types_.add(
            {.kind = Kind::Class, .name = std::string(node.name.text), .definition = &classes_.emplace_back()});
        scope_->declare(node.name, {.is = Entity::Is::Type, .type = {type}});
    }
    if (!node.is_defined) {
        return Flow::Next;
    }
    Class& definition = *type->definition;
    definition.scope = {.parent = lasting_scope(), .is_local = false};
    for (const TypeSyntax* base : node.bases) {
        if (!concrete_type(*base)->is(Kind::Generator)) {
            throw unsupported(base->span, "inheriting from anything but 'Generator'");
        }
        definition.is_generator = true;
        definition.scope.libraries = {"Generator"};
        generator_class_ = generator_class_ ? generator_class_ : &node.name;
    }
    const Temporarily in_class(scope_, &definition.scope);
    for (const Statement* member : node.members) {
        declare_member(definition, *member);
    }
    definition.is_complete = true;
    return Flow::Next;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Enum& node, Span span) {
    spend(span, steps_per_declaration);
    Class& definition = classes_.emplace_back();
    const HostType* type = types_.add({.kind = Kind::Enum,
                                       .name = node.name.text.empty() ? "enum" : std::string(node.name.text),
                                       .definition = &definition,
                                       .is_scoped = node.is_scoped});
    if (!node.name.text.empty()) {
        scope_->declare(node.name, {.is = Entity::Is::Type, .type = {type}});
    }
    Scope* outer = scope_;
    const Inner inner(*this);
    int64_t next = 0;
    for (const auto& [name, initial] : node.enumerators) {
        next = initial ? to_integer(evaluate(*initial)) : next;
        if (next != static_cast<int32_t>(next)) {
            throw unsupported(name.span, "an enumerator that does not fit in 'int'");
        }
        const Scalar number{Type::index(), next++};
        const Entity entity{.is = Entity::Is::Variable,
                            .object = make_number(type, number, name.span).object,
                            .type = {type, false, true}};
        definition.scope.declare(name, entity);
        if (!node.is_scoped) {
            outer->declare(name, entity);
        }
        // Inside the braces an enumerator is a plain number.
        scope_->declare(name, {.is = Entity::Is::Variable,
                               .object = make_number(int_type(), number, name.span).object,
                               .type = {int_type(), false, true}});
    }
    return Flow::Next;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Alias& node, Span) {
    if (node.is_template) {
        scope_->declare(node.name, {.is = Entity::Is::Template});
        return Flow::Next;
    }
    concrete_type(*node.type);
    scope_->declare(node.name, {.is = Entity::Is::Type, .type = resolve_type(*node.type)});
    return Flow::Next;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Using& node, Span) {
    // Naming something that we lack is no error until it is used.
    const NamePart& last = node.target.last();
    Entity entity =
        node.target.parts.size() > 1 ? find_member(resolve_qualifier(node.target), last) : scope_->look_up(last.text);
    if (entity.is == Entity::Is::Nothing) {
        throw unknown_name(last);
    }
    if (!node.as.text.empty()) {
        scope_->names.try_emplace(node.as.text, std::move(entity));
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
        Entity entity = scope == global_ ? scope->look_up(name.text) : scope->find(name.text);
        if (entity.is != Entity::Is::Namespace) {
            entity = scope->declare(name,
                                    {.is = Entity::Is::Namespace, .scope = &scopes_.emplace_back(Scope{scope, false})});
        }
        scope = entity.scope;
    }
    const Temporarily in_namespace(scope_, scope);
    return execute_all(node.body);
}

Interpreter::Flow Interpreter::execute_node(const Statement::Registration& node, Span) {
    const HostType* type = concrete_type(*node.type);
    if (!type->is(Kind::Class) || !type->definition->is_generator) {
        throw Rejection(node.type->span, "'{}' does not derive from 'Generator'", type->name);
    }
    generators_.push_back({type, node.name});
    return Flow::Next;
}

} // namespace lw::front
