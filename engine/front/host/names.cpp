// What names and written types mean.

#include "engine/front/host/interpreter.h"
#include "engine/front/host/recovery/advice.h"
#include "engine/front/library/api.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace lw::front {
namespace {

/// Whether a statement that could not be parsed holds the word, and so may have been meant to declare it.
bool is_in_broken_statement(const Syntax& syntax, std::string_view word) {
    return !syntax.errors.empty() && std::ranges::any_of(syntax.statements, [&](const Statement& statement) {
        const auto* broken = statement.as<Statement::Broken>();
        return broken && std::ranges::binary_search(broken->words, word);
    });
}

/// The last variable of this name before the use, else the first after it.
Span declaration_elsewhere(const Syntax& syntax, const NamePart& name) {
    Span found;
    for (const Statement& statement : syntax.statements) {
        const auto* variables = statement.as<Statement::Variables>();
        for (const Declarator& variable :
             variables ? std::span(variables->declarators) : std::span<const Declarator>()) {
            if (variable.name.parts.size() == 1 && variable.name.last().text == name.text &&
                (!found || variable.name.span.begin < name.span.begin)) {
                found = variable.name.span;
            }
        }
    }
    return found;
}

/// What people write for a name, where that is not merely misspelt.
std::string other_spelling(std::string_view name) {
    constexpr std::pair<std::string_view, std::string_view> spellings[] = {{"float32", "float"},
                                                                           {"float32_t", "float"},
                                                                           {"float64", "double"},
                                                                           {"float64_t", "double"},
                                                                           {"uchar", "uint8_t"},
                                                                           {"PI", "M_PI"},
                                                                           {"user_assert", "_halide_user_assert"},
                                                                           {"user_error", "_halide_user_error"}};
    for (const auto& [wrong, right] : spellings) {
        if (name == wrong) {
            return std::string(right);
        }
    }
    std::string type = fmt::format("{}_t", name);
    return name.find("int") <= 1 && is_library_type(type) ? type : "";
}

} // namespace

Rejection Interpreter::unknown_name(const NamePart& name) const {
    if (lacks_namespace_ || is_in_broken_statement(*syntax_, name.text)) {
        throw FollowOn();
    }
    if (const Span other = declaration_elsewhere(*syntax_, name)) {
        return Rejection(name.span, "'{}' is not declared here", name.text)
            .note(other, other.begin > name.span.begin
                             ? "this one comes too late, or lies in another scope"
                             : "this one is known only inside its own braces; to share it, declare it further out, "
                               "or as a member of the class");
    }
    if (const std::string right = other_spelling(name.text); !right.empty()) {
        return Rejection(name.span, "'{}' is not declared; did you mean '{}'?", name.text, right).fix(name.span, right);
    }
    std::vector<std::string> names;
    scope_->list_names(names, true);
    // Any short name is near any other.
    names.resize(name.text.size() > 2 ? names.size() : 0);
    const std::optional<std::string> nearest = nearest_name(name.text, names);
    // The standard library has many everyday words, so a variable that is spelt nearly so is the likelier meaning.
    const bool is_near_own = nearest && scope_->look_up(*nearest).is != Entity::Is::Library;
    for (const std::string_view owner :
         {"std", "BoundaryConditions", "ConciseCasts", "Internal", "TailStrategy", "MemoryType"}) {
        if (const ApiName* api = find_api({&owner, 1}, name.text);
            api && (owner != "std" || api->type || !is_near_own)) {
            const std::string qualified = fmt::format("{}::{}", owner, name.text);
            return Rejection(name.span, "'{}' is not declared; did you mean '{}'?", name.text, qualified)
                .fix(name.span, qualified);
        }
    }
    if (find_api(plain_type(Kind::Func)->owners, name.text) && !is_near_own) {
        return Rejection(name.span, "'{}' is not declared", name.text)
            .note({}, fmt::format("it is a method of Func, as in f.{}(...)", name.text));
    }
    return Rejection(name.span, "'{}' is not declared", name.text).suggest(name.text, names);
}

Rejection Interpreter::unknown_member(const HostType* type, const NamePart& name) const {
    if (type->is_container() || type->is(Kind::String) || type->is(Kind::Stream) || type->is(Kind::Buffer) ||
        type->is(Kind::Limits)) {
        std::vector<std::string> names;
        list_api(type->owners, names);
        return Rejection(name.span, "'{}' of '{}' does not exist or is not supported yet", name.text, type->name)
            .suggest(name.text, names);
    }
    if (type->is(Kind::Stage) && find_api(plain_type(Kind::Func)->owners, name.text)) {
        return {name.span, "'{}' applies to a whole Func, not to one of its updates", name.text};
    }
    if (type->is(Kind::ImageParam) && find_api(plain_type(Kind::Func)->owners, name.text)) {
        return Rejection(name.span, "an input is read where it lies, so it has no '{}'", name.text)
            .note({}, "in() gives a Func that copies it, which can be scheduled")
            .fix(name.span, fmt::format("in().{}", name.text));
    }
    std::vector<std::string> names;
    list_api(type->owners, names);
    if (type->definition) {
        type->definition->scope.list_names(names, false);
    }
    if (type->definition && type->definition->home == standard_) {
        return Rejection(name.span, "'{}' of '{}' does not exist or is not supported yet", name.text, type->name)
            .suggest(name.text, names);
    }
    Rejection rejection =
        Rejection(name.span, "'{}' has no member '{}'", type->name, name.text).suggest(name.text, names);
    std::erase(names, type->name);
    if (constexpr size_t most_listed = 12; !rejection.diagnostic.repair && (type->definition || type->is(Kind::Enum)) &&
                                           !names.empty() && names.size() <= most_listed) {
        rejection.diagnostic.note({}, "it has {}", fmt::join(names, ", "));
    }
    return rejection;
}

/// Its tokens have no place.
const Syntax& Interpreter::parse_library(std::string source) {
    Syntax& syntax = library_syntax_.emplace_back();
    std::vector<Token> tokens = lex(syntax.spellings.emplace_back(std::move(source)), {});
    tokens.emplace_back();
    parse(tokens, is_library_type, syntax, syntax);
    if (!syntax.errors.empty()) {
        throw InternalError(fmt::format("{}, in {}", syntax.errors[0].message, syntax.spellings[0]));
    }
    return syntax;
}

Entity Interpreter::usable(Entity entity) {
    if (entity.is == Entity::Is::Failed) {
        throw FollowOn();
    }
    if (entity.is != Entity::Is::Library || entity.api->source.empty()) {
        return entity;
    }
    if (const auto known = standard_->names.find(entity.api->name); known != standard_->names.end()) {
        return known->second;
    }
    const Temporarily in_standard(scope_, standard_);
    const Temporarily at_top(frame_, &top_frame_);
    execute_all(parse_library(std::string(entity.api->source)).top);
    Entity& declared = standard_->names.at(entity.api->name);
    declared.api = declared.is == Entity::Is::Functions ? entity.api : nullptr;
    return declared;
}

Entity Interpreter::find_member(const Entity& owner, const NamePart& name) {
    if (owner.is == Entity::Is::Namespace) {
        Entity entity = owner.scope->find(name.text);
        if (entity.is != Entity::Is::Nothing) {
            return usable(std::move(entity));
        }
        std::vector<std::string> names;
        owner.scope->list_names(names, false);
        if (!owner.scope->libraries.empty() && owner.scope->libraries[0] == "std") {
            throw Rejection(name.span, "'std::{}' does not exist or is not supported yet", name.text)
                .suggest(name.text, names);
        }
        throw Rejection(name.span, "this namespace has no '{}'", name.text).suggest(name.text, names);
    }
    const HostType* type = owner.type.type;
    Entity entity = type->definition ? type->definition->scope.find(name.text) : Entity{};
    if (const ApiName* api = find_api(type->owners, name.text)) {
        entity = {.is = Entity::Is::Library, .type = {type}, .api = api};
    }
    // A generator has the library's functions for generators, and names such as `Input`, as members.
    constexpr std::string_view of_generators[] = {"Generator", ""};
    const bool is_generator = type->is(Kind::Generator) || (type->definition && type->definition->is_generator);
    if (const ApiName* api =
            entity.is == Entity::Is::Nothing && is_generator ? find_api(of_generators, name.text) : nullptr) {
        entity = {.is = Entity::Is::Library, .api = api};
    }
    if (is_generator && entity.is == Entity::Is::Library) {
        // `T::create` must know its T.
        entity.type = {type};
    }
    if (entity.is == Entity::Is::Nothing && type->is_container() && name.text.ends_with("iterator") &&
        name.text.find("reverse") == std::string_view::npos) {
        entity = {.is = Entity::Is::Type, .type = {types_.iterator_of(type->element())}};
    } else if (entity.is == Entity::Is::Nothing && type->is(Kind::String) &&
               (name.text == "size_type" || name.text == "iterator" || name.text == "const_iterator")) {
        entity = {.is = Entity::Is::Type,
                  .type = {name.text == "size_type" ? size_type() : types_.iterator_of(char_type())}};
    } else if (entity.is == Entity::Is::Nothing && type->is(Kind::Map) && type->owners[0] == "map" &&
               (name.text == "key_type" || name.text == "mapped_type")) {
        entity = {.is = Entity::Is::Type, .type = {type->element()->arguments[name.text == "key_type" ? 0 : 1]}};
    } else if (entity.is == Entity::Is::Nothing && type->is_container() &&
               (name.text == "value_type" || name.text == "size_type")) {
        entity = {.is = Entity::Is::Type, .type = {name.text == "size_type" ? size_type() : type->element()}};
    }
    if (entity.is == Entity::Is::Nothing) {
        throw unknown_member(type, name);
    }
    return usable(std::move(entity));
}

Entity Interpreter::resolve_qualifier(const Name& name) {
    Entity owner;
    for (const NamePart& part : std::span(name.parts).first(name.parts.size() - 1)) {
        if (part.computed) {
            owner = {.is = Entity::Is::Type, .type = {concrete_type(*part.computed)}};
            continue;
        }
        const Scope* from = name.global ? global_around(*scope_) : scope_;
        owner = owner.is == Entity::Is::Nothing ? usable(from->look_up(part.text)) : find_member(owner, part);
        if (owner.is == Entity::Is::Nothing) {
            throw unknown_name(part);
        }
        if (owner.is != Entity::Is::Namespace) {
            owner = {.is = Entity::Is::Type, .type = as_type(owner, part)};
        }
    }
    return owner;
}

Entity Interpreter::resolve(const Name& name) {
    const NamePart& last = name.last();
    Entity entity = name.parts.size() > 1 ? find_member(resolve_qualifier(name), last)
                                          : usable((name.global ? global_around(*scope_) : scope_)->look_up(last));
    if (entity.is == Entity::Is::Nothing) {
        throw unknown_name(last);
    }
    if (entity.is == Entity::Is::Library) {
        require_supported(*entity.api, last.span);
    }
    return entity;
}

DeclaredType Interpreter::as_type(const Entity& entity, const NamePart& name) {
    // Inside an instance, its template's name stands for the instance unless arguments follow.
    const Class* instance =
        entity.is == Entity::Is::Type && name.has_arguments ? entity.type.type->definition : nullptr;
    if (Template* pattern = instance ? instance->origin : entity.pattern) {
        return as_type(instantiate(*pattern, evaluate_template_arguments(name), name.span), {name.text, name.span});
    }
    if (entity.is == Entity::Is::Library) {
        require_supported(*entity.api, name.span);
        if (entity.api->type) {
            return {make_library_type(*entity.api->type, types_, evaluate_template_arguments(name), name.span)};
        }
    }
    if (entity.is != Entity::Is::Type) {
        throw Rejection(name.span, "'{}' is not a type", name.text);
    }
    if (name.has_arguments) {
        throw Rejection(name.span, "'{}' is not a template", name.text);
    }
    return entity.type;
}

TemplateArgument Interpreter::evaluate_template_argument(const TemplateArgumentSyntax& syntax) {
    const auto number = [&](const Value& value) {
        return TemplateArgument{.number = value.kind() == Kind::Enum ? value->number.payload : to_integer(value)};
    };
    if (syntax.value && syntax.value->text == "&" && syntax.value->operands[0]->kind == Expression::Kind::Name) {
        const Name& name = syntax.value->operands[0]->name;
        if (const HostType* function = template_as_argument(resolve(name), name.last())) {
            return {function};
        }
    }
    if (syntax.value) {
        const Value value = evaluate(*syntax.value);
        if (decay(value).kind() == Kind::Type) {
            throw Advice::type_as_template_argument(*syntax.value, decay(value)->number.type);
        }
        return number(value);
    }
    if (syntax.type->kind == TypeSyntax::Kind::Named) {
        const Entity entity = resolve(syntax.type->name);
        if (const HostType* pattern = template_as_argument(entity, syntax.type->name.last())) {
            return {pattern};
        }
        if (entity.is == Entity::Is::Variable || (entity.api && entity.api->constant) ||
            (entity.pattern && entity.pattern->primary->declaration->as<Statement::Variables>())) {
            const Value value = evaluate_name(syntax.type->name);
            if (value.kind() == Kind::Type) {
                throw Advice::type_as_template_argument({.span = syntax.type->span}, value->number.type);
            }
            return number(value);
        }
    }
    const DeclaredType type = resolve_type(*syntax.type);
    return {type.type ? type.type : concrete_type(*syntax.type),
            type.is_reference && !type.is_const && !type.is_rvalue ? 1 : 0};
}

TemplateArguments Interpreter::evaluate_template_arguments(const NamePart& name) {
    TemplateArguments arguments;
    for (const TemplateArgumentSyntax& syntax : name.arguments) {
        if (syntax.expanded.empty()) {
            arguments.push_back(evaluate_template_argument(syntax));
            continue;
        }
        for (size_t i = 0, count = required_pack_length(syntax.expanded, name.span); i < count; i++) {
            const Inner inner(*this);
            choose_from_packs(syntax.expanded, i);
            arguments.push_back(evaluate_template_argument(syntax));
        }
    }
    return arguments;
}

const HostType* Interpreter::concrete_type(const TypeSyntax& syntax) {
    const HostType* type = resolve_type(syntax).type;
    if (!type) {
        throw Rejection(syntax.span, "'auto' cannot stand here");
    }
    return type;
}

DeclaredType Interpreter::resolve_type(const TypeSyntax& syntax) {
    spend(syntax.span);
    DeclaredType declared;
    switch (syntax.kind) {
    case TypeSyntax::Kind::Named:
        declared.type = syntax.name.global ? keyword_type(syntax.name.parts[0].text) : nullptr;
        declared = declared.type ? declared : as_type(resolve(syntax.name), syntax.name.last());
        break;
    case TypeSyntax::Kind::Auto:
        break;
    case TypeSyntax::Kind::Decltype: {
        const Temporarily so_far(is_ill_formed_, false);
        declared.type = static_type(*syntax.operand);
        if (is_ill_formed_ && failures_ == 0) {
            throw Rejection(syntax.span,
                            "the expression in this 'decltype' names a member or an overload that does not exist");
        }
        if (!declared.type && failures_ > 0) {
            throw FollowOn();
        }
        if (!declared.type) {
            throw unsupported(syntax.span, "'decltype' of such an expression");
        }
        break;
    }
    case TypeSyntax::Kind::Pointer:
        if (const DeclaredType element = resolve_type(*syntax.element); element.type) {
            declared.type = element.type == char_type() && !element.is_const ? types_.iterator_of(element.type)
                                                                             : types_.pointer_to(element.type);
        }
        break;
    case TypeSyntax::Kind::Array: {
        const int64_t length = syntax.operand ? to_integer(evaluate(*syntax.operand)) : -1;
        if (syntax.operand && length < 0) {
            throw Rejection(syntax.operand->span, "an array cannot have {} elements", length);
        }
        declared.type = types_.array_of(concrete_type(*syntax.element), length, false);
        break;
    }
    case TypeSyntax::Kind::Function: {
        HostType type{.kind = Kind::Callable, .name = "function", .arguments = {concrete_type(*syntax.element)}};
        for (const TypeSyntax* parameter : syntax.parameters) {
            const WordList words = parameter == syntax.parameters.back() ? syntax.expanded : WordList{};
            for (size_t i = 0, count = words.empty() ? 1 : required_pack_length(words, syntax.span); i < count; i++) {
                const Inner inner(*this);
                choose_from_packs(words, i);
                type.arguments.push_back(concrete_type(*parameter));
            }
        }
        declared.type = types_.intern(std::move(type));
        break;
    }
    }
    declared.is_const = declared.is_const || syntax.is_const;
    declared.is_reference = declared.is_reference || syntax.is_reference;
    declared.is_rvalue = declared.is_rvalue || syntax.is_rvalue;
    return declared;
}

} // namespace lw::front
