// What joins translation units. Each has namespaces of its own. A class, enum or template that several read from one
// text is made once, and a function or variable that one only declares is sought in the others when it is used.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/builder.h"

#include <algorithm>
#include <filesystem>

namespace lw::front {
namespace {

Span definition_of(const Entity& entity) {
    if (entity.pattern) {
        const Statement& declaration = *entity.pattern->primary->declaration;
        const auto* of_class = declaration.as<Statement::Class>();
        return of_class && of_class->is_defined ? declaration.span : Span{};
    }
    return entity.type.type->definition->span;
}

Rejection defined_twice(const NamePart& name, Span first) {
    Rejection rejection(name.span, "'{}' is defined twice", name.text);
    if (first == name.span) {
        return std::move(rejection).note(
            {}, "two sources include this definition; mark it 'inline', or move it into one of them");
    }
    return std::move(rejection).note(
        first, "another source defines it here; if they are not meant to be one, make them 'static'");
}

} // namespace

Scope* Interpreter::namespace_in(int unit, const Scope& scope) const {
    if (scope.path.empty()) {
        return nullptr;
    }
    const auto found = units_[unit].namespaces.find(scope.path);
    return found == units_[unit].namespaces.end() ? nullptr : found->second;
}

Scope* Interpreter::global_around(const Scope& scope) const {
    return units_.size() == 1 ? global_ : namespace_in(std::max(scope.enclosing_unit(), 0), *global_);
}

std::vector<const Entity*> Interpreter::declared_elsewhere(const Scope& scope, std::string_view name) const {
    std::vector<const Entity*> found;
    for (int unit = 0; unit < std::ssize(units_); unit++) {
        const Scope* twin = unit == scope.unit ? nullptr : namespace_in(unit, scope);
        if (!twin) {
            continue;
        }
        // The variables of a sketch are those of a function, unless they were declared `extern`.
        if (const auto named = twin->names.find(name);
            named != twin->names.end() && !named->second.is_internal &&
            !(twin->is_local && named->second.is == Entity::Is::Variable && !named->second.is_static)) {
            found.push_back(&named->second);
        }
    }
    return found;
}

const Entity* Interpreter::shared_type(const NamePart& name, Span definition) const {
    const auto words = [&](Span span) {
        std::string text = builder_.result.sources[span.file].text().substr(span.begin, span.end - span.begin);
        std::erase_if(text, [](char c) { return c <= ' '; });
        return text;
    };
    for (const Entity* other : declared_elsewhere(*scope_, name.text)) {
        const bool is_class_template = other->pattern && other->pattern->primary->declaration->as<Statement::Class>();
        if (in_unnamed_namespace_ ||
            !(is_class_template || (other->is == Entity::Is::Type && other->type.type->definition))) {
            continue;
        }
        // Two files may each have a type of their own by one name, which a linker does not notice either.
        const Span known = definition_of(*other);
        if (!known || !definition || other->span == name.span || known == definition ||
            words(known) == words(definition)) {
            return other;
        }
    }
    return nullptr;
}

Scope* Interpreter::seen_from(int unit, Scope* scope) {
    if (unit < 0 || scope->enclosing_unit() == unit || scope->enclosing_unit() < 0) {
        return scope;
    }
    if (!scope->path.empty()) {
        Scope* twin = namespace_in(unit, *scope);
        return twin ? twin : seen_from(unit, scope->parent);
    }
    return &scopes_.emplace_back(
        Scope{.parent = seen_from(unit, scope->parent), .is_local = false, .owner = scope->owner, .shown = scope});
}

bool Interpreter::run_unit_for(const NamePart& name) {
    for (const Unit& unit : syntax_->further) {
        if (std::ranges::count(units_, &unit, &RunningUnit::syntax) == 0) {
            run_unit(unit);
            return true;
        }
    }
    const size_t errors = syntax_->errors.size();
    const Unit* unit = nullptr;
    try {
        unit = name.span && syntax_->read_beside ? syntax_->read_beside(name.span.file, name.text) : nullptr;
    } catch (const Rejection& rejection) {
        throw Fatal(rejection.diagnostic);
    }
    for (const Diagnostic& error : std::span(syntax_->errors).subspan(errors)) {
        builder_.result.diagnostics.add(error);
    }
    if (syntax_->errors.size() > errors) {
        throw Fatal(syntax_->errors.back());
    }
    if (unit) {
        run_unit(*unit, true);
    }
    return unit != nullptr;
}

const Function* Interpreter::defined_elsewhere(const Function& function) {
    if (function.is_internal || (function.owner && !function.declaration->is_friend)) {
        return nullptr;
    }
    const Scope& home = function.owner ? *function.owner->definition->home : *function.scope;
    std::vector<const Entity*> entities = declared_elsewhere(home, function.declaration->name.last().text);
    const Entity beside = function.owner ? home.find(function.declaration->name.last().text) : Entity{};
    entities.push_back(&beside);
    for (const Entity* entity : entities) {
        for (const Function* other : entity->functions) {
            const auto is_defined = [](const FunctionSyntax* syntax) { return syntax->body != nullptr; };
            const auto special = std::ranges::find_if(other->specialisations, is_defined);
            const bool is_special = special != other->specialisations.end() &&
                                    other->declaration->name.span == function.declaration->name.span;
            if (other != &function && !other->is_internal && other->scope->path == home.path &&
                (is_special || (other->definition && same_parameters(function, *other->definition, *other->scope)))) {
                return other;
            }
        }
    }
    return nullptr;
}

Rejection Interpreter::undefined(const NamePart& declared, std::string_view what, Span use) const {
    if (failures_ > 0) {
        throw FollowOn();
    }
    Rejection rejection =
        Rejection(use ? use : declared.span, "'{}' is declared, but its {} is missing", declared.text, what)
            .note(declared.span, "it is declared here");
    std::filesystem::path path = declared.span ? builder_.result.sources[declared.span.file].path() : "";
    const std::string beside =
        path.extension().string().starts_with(".h")
            ? fmt::format("it is not in a {} beside the header; ", path.replace_extension(".cpp").filename().string())
            : "";
    return std::move(rejection).note(
        {}, fmt::format("{}if another file defines it, name that as a further source, as in "
                        "'loopwright {} other.cpp'",
                        beside, std::filesystem::path(builder_.request.path).filename().string()));
}

const Function& Interpreter::link(const Function* declared, Span use) {
    const Function& function = *declared;
    NamePart name = function.declaration->name.last();
    if (function.declaration->is_deleted) {
        throw Rejection(use ? use : name.span, "'{}' is deleted", name.text).note(name.span, "it is declared here");
    }
    // What a source that defines it must spell out.
    NamePart word = name;
    word.text = name.text.starts_with("operator") ? "operator"
                : name.text == destructor_name    ? std::string_view(function.owner->name)
                                                  : name.text;
    while (!function.linked) {
        function.linked = defined_elsewhere(function);
        if (function.owner && function.definition) {
            return function;
        }
        if (!function.linked && (function.is_internal || !run_unit_for(word))) {
            throw undefined(name, "body", use);
        }
    }
    return *function.linked;
}

Ref Interpreter::link(const Entity& variable, const NamePart& name) {
    if (!variable.scope) {
        throw Rejection(name.span, "'{}' has no value here", name.text);
    }
    const NamePart declared{name.text, variable.span};
    do {
        std::vector<const Entity*> found = declared_elsewhere(*variable.scope, name.text);
        const Entity own = variable.scope->find(name.text);
        found.push_back(&own);
        for (const Entity* other : found) {
            if (other->is != Entity::Is::Variable || !other->object) {
                continue;
            }
            const HostType* type = other->object->type;
            const HostType* wanted = variable.type.type;
            if (type != wanted &&
                !(type->is_c_array() && wanted->is_c_array() && type->element() == wanted->element())) {
                throw Rejection(variable.span, "'{}' is declared as '{}', but defined as '{}'", name.text, wanted->name,
                                type->name)
                    .note(other->span, "it is defined here");
            }
            return other->object;
        }
    } while (run_unit_for(declared));
    throw undefined(declared, "definition", name.span);
}

void Interpreter::check_definition(Function& function) {
    if (units_.size() == 1 || !function.definition || !function.declaration->template_parameters.empty()) {
        return;
    }
    const Function* other = function.owner ? nullptr : defined_elsewhere(function);
    if (!other) {
        return;
    }
    if (!function.definition->is_inline && !function.declaration->is_inline) {
        throw defined_twice(function.definition->name.last(), other->definition->name.last().span);
    }
    // One copy serves all, so that they share its static variables.
    function.linked = other->linked ? other->linked : other;
}

void Interpreter::define_global(const Statement::Variables& node, const Declarator& declarator) {
    const NamePart& name = declarator.name.last();
    const auto known = scope_->names.find(name.text);
    const bool is_declared = known != scope_->names.end() && known->second.is == Entity::Is::Variable;
    if (node.is_extern && declarator.initializer.form == Initializer::Form::None) {
        Scope* home = scope_->path.empty() ? global_around(*scope_) : scope_;
        if (!is_declared) {
            DeclaredType type = resolve_type(*declarator.type);
            type.type = concrete_type(*declarator.type);
            scope_->declare(name, {.is = Entity::Is::Variable, .type = type, .is_static = true, .scope = home});
        }
        return;
    }
    const bool was_extern = is_declared && !known->second.object;
    const bool is_internal = node.is_static || in_unnamed_namespace_ ||
                             (declarator.type->is_const && !node.is_extern && !node.is_inline && !was_extern);
    const Order order = was_extern ? known->second.order : name.order;
    if (was_extern) {
        scope_->names.erase(known);
    }
    for (const Entity* other : is_internal ? std::vector<const Entity*>{} : declared_elsewhere(*scope_, name.text)) {
        if (other->is == Entity::Is::Variable && other->object && !node.is_inline) {
            throw defined_twice(name, other->span);
        }
        if (other->is == Entity::Is::Variable && other->object) {
            scope_->declare(name, *other);
            return;
        }
    }
    define_variable(declarator);
    Entity& defined = scope_->names[name.text];
    defined.is_internal = is_internal;
    defined.is_static = true;
    defined.order = order;
}

} // namespace lw::front
