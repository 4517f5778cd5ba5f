// Declaring and defining functions.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/builder.h"

#include <algorithm>

namespace lw::front {
namespace {

/// A function is kept to the end of the run, so declaring one costs as much as the memory that it takes.
constexpr int64_t steps_per_declaration = 100;

/// For the parameters of templates, which have no types to compare. Their own names may differ.
bool same_spelling(const TypeSyntax& a, const TypeSyntax& b) {
    if (a.kind != b.kind || a.is_reference != b.is_reference) {
        return false;
    }
    if (a.element) {
        return same_spelling(*a.element, *b.element);
    }
    return a.kind != TypeSyntax::Kind::Named ||
           (a.name.last().has_arguments == b.name.last().has_arguments &&
            (!a.name.last().has_arguments || a.name.last().text == b.name.last().text));
}

/// Of functions whose parameters have the same types here: `long` and `long long` are one, as are `T*` and `const T*`.
bool differ_only_for_a_compiler(const FunctionSyntax& a, const FunctionSyntax& b, const Sources& sources) {
    const auto is_long_long = [&](Span span) {
        return span && std::string_view(sources[span.file].text())
                               .substr(span.begin, span.end - span.begin)
                               .find("long long") != std::string_view::npos;
    };
    return !std::ranges::equal(a.parameters, b.parameters, [&](const Declarator& first, const Declarator& second) {
        const TypeSyntax& one = *first.type;
        const TypeSyntax& other = *second.type;
        return one.element && other.element ? one.element->is_const == other.element->is_const
                                            : is_long_long(one.span) == is_long_long(other.span);
    });
}

} // namespace

std::vector<Function*>& Interpreter::overloads_named(Scope& scope, const NamePart& name) {
    const auto found = scope.names.find(name.text);
    if (found != scope.names.end() && found->second.is == Entity::Is::Failed) {
        throw FollowOn();
    }
    if (found != scope.names.end() && found->second.is == Entity::Is::Functions) {
        return found->second.functions;
    }
    // After `using std::abs`, a function of the user's joins the library's.
    const ApiName* api =
        found != scope.names.end() && found->second.is == Entity::Is::Library ? found->second.api : nullptr;
    if (api) {
        scope.names.erase(found);
    }
    return scope.declare(name, {.is = Entity::Is::Functions, .scope = scope.owner ? &scope : nullptr, .api = api})
        .functions;
}

bool Interpreter::same_parameters(const Function& known, const FunctionSyntax& syntax, Scope& scope) {
    const FunctionSyntax& first = *known.declaration;
    if (first.parameters.size() != syntax.parameters.size() || first.is_const != syntax.is_const ||
        first.needs_temporary != syntax.needs_temporary ||
        first.template_parameters.size() != syntax.template_parameters.size()) {
        return false;
    }
    if (!first.template_parameters.empty()) {
        const auto alike = [](const Declarator& a, const Declarator& b) { return same_spelling(*a.type, *b.type); };
        const bool is_same_text = known.definition && known.definition->name.span == syntax.name.span &&
                                  known.scope->enclosing_unit() != scope.enclosing_unit();
        return is_same_text ||
               (!known.definition && syntax.body && std::ranges::equal(first.parameters, syntax.parameters, alike));
    }
    const auto type_in = [&](Scope* from, const Declarator& parameter) {
        const Inner inner(*this, from);
        try {
            DeclaredType type = resolve_type(*parameter.type);
            type.is_const = type.is_const && type.is_reference;
            return std::pair(type, std::string());
        } catch (const Rejection& rejection) {
            if (!is_about_unsupported(rejection)) {
                throw;
            }
            return std::pair(DeclaredType{}, rejection.diagnostic.message);
        }
    };
    return std::ranges::equal(first.parameters, syntax.parameters, [&](const Declarator& a, const Declarator& b) {
        return type_in(known.scope, a) == type_in(&scope, b);
    });
}

bool Interpreter::redeclare_function(const FunctionSyntax& syntax, Scope& scope,
                                     const std::vector<Function*>& overloads) {
    bool is_known = false;
    for (Function* known : overloads) {
        if (syntax.is_specialisation && !known->declaration->template_parameters.empty() &&
            known->declaration->parameters.size() == syntax.parameters.size()) {
            known->specialisations.insert(known->specialisations.begin(), &syntax);
            is_known = true;
        } else if (!syntax.is_specialisation && same_parameters(*known, syntax, scope)) {
            const bool has_body = syntax.body || syntax.is_defaulted;
            const bool is_shared =
                syntax.is_inline || known->declaration->is_inline || !syntax.template_parameters.empty();
            if (known->definition && has_body && is_shared && known->definition->name.span == syntax.name.span &&
                known->scope->enclosing_unit() != unit_) {
                return true;
            }
            if (known->definition && known->definition->replaces_member && !syntax.replaces_member) {
                return true;
            }
            if (known->definition && syntax.body && (!syntax.replaces_member || known->definition->replaces_member)) {
                if (differ_only_for_a_compiler(*known->definition, syntax, builder_.result.sources)) {
                    builder_.warn(syntax.name.span, "here this overload has the same parameters as an earlier one, "
                                                    "which is always called in its place");
                    return true;
                }
                throw Rejection(syntax.name.span, "'{}' is defined twice", syntax.name.last().text)
                    .note(known->definition->name.span, "it is first defined here");
            }
            if (has_body) {
                known->definition = &syntax;
                known->scope = &scope;
                check_definition(*known);
            }
            return true;
        }
    }
    return is_known;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Function& node, Span) {
    const FunctionSyntax& syntax = *node.syntax;
    const NamePart& name = syntax.name.last();
    spend(name.span, steps_per_declaration);
    // A function that is only declared inside another belongs to the namespace.
    if (scope_->is_local && scope_ != global_ && !syntax.body && !syntax.parameters.empty()) {
        Scope* global = global_around(*scope_);
        const Temporarily outside(scope_, global);
        return execute_node(node, name.span);
    }
    if (scope_->is_local && scope_ != global_) {
        throw Rejection(name.span, "the function '{}' is declared inside another; is a '}}' missing before it?",
                        name.text)
            .note({}, "a variable without arguments takes no parentheses");
    }
    if (syntax.name.parts.size() > 1 || syntax.is_specialisation) {
        define_qualified(syntax);
    } else if (name.text != "main" || !units_[unit_].is_sought) {
        std::vector<Function*>& overloads = overloads_named(*scope_, name);
        if (!redeclare_function(syntax, *scope_, overloads)) {
            Function& function = functions_.emplace_back(Function{&syntax, syntax.body ? &syntax : nullptr, scope_});
            function.is_internal = syntax.is_static || in_unnamed_namespace_;
            overloads.push_back(&function);
            check_definition(function);
        }
    }
    return Flow::Next;
}

Scope* Interpreter::member_scope(Scope& of_class) {
    // The member of a template has its own names for the template's parameters.
    const bool is_inside =
        scope_->parent && scope_->path.empty() && (scope_->parent == &of_class || scope_->parent->shown == &of_class);
    return is_inside ? scope_ : seen_from(scope_->enclosing_unit(), &of_class);
}

void Interpreter::define_qualified(const FunctionSyntax& syntax) {
    const NamePart& name = syntax.name.last();
    const Entity owner = syntax.name.parts.size() > 1 ? resolve_qualifier(syntax.name)
                                                      : Entity{.is = Entity::Is::Namespace, .scope = scope_};
    Class* definition = owner.type.type ? owner.type.type->definition : nullptr;
    if (!definition && !owner.scope) {
        throw Rejection(name.span, "a member cannot be added to '{}'", owner.type.type->name);
    }
    Scope* scope = definition ? member_scope(definition->scope) : owner.scope;
    std::vector<Function*> declared = definition && !syntax.result                 ? definition->constructors
                                      : definition && name.text == conversion_name ? definition->conversions
                                                                                   : find_member(owner, name).functions;
    std::erase_if(declared, [&](const Function* function) {
        if (name.text != conversion_name) {
            return definition && function->owner != owner.type.type;
        }
        const Inner inner(*this, scope);
        return resolve_type(*function->declaration->result).type != resolve_type(*syntax.result).type;
    });
    if (!redeclare_function(syntax, *scope, declared)) {
        throw Rejection(syntax.name.span, "no '{}' with these parameters was declared", name.text);
    }
    // We copy field by field anyway.
    for (const Function** special :
         definition ? std::vector{&definition->copy_constructor, &definition->move_constructor, &definition->destructor}
                    : std::vector<const Function**>{}) {
        if (*special && (*special)->definition == &syntax && syntax.is_defaulted) {
            definition->copies_plainly = definition->copies_plainly || special == &definition->copy_constructor;
            *special = nullptr;
        }
    }
}

} // namespace lw::front
