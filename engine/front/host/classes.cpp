// Declaring the user's classes, and their virtual functions.

#include "engine/front/host/interpreter.h"

#include <algorithm>

namespace lw::front {
namespace {

/// Classes are kept to the end of the run, so declaring one or a member costs as much as the memory that it takes.
constexpr int64_t steps_per_member = 100;

bool is_copy_constructor(const FunctionSyntax& syntax) {
    const TypeSyntax* type = syntax.parameters.size() == 1 ? syntax.parameters[0].type : nullptr;
    return !syntax.result && type && type->is_reference && type->kind == TypeSyntax::Kind::Named &&
           type->name.last().text == syntax.name.last().text && syntax.template_parameters.empty();
}

/// How many of a class's parts, at any depth, are this base, counting only the virtual ones.
int count_virtual_base(const HostType* type, const HostType* base) {
    int count = 0;
    for (const Class::Field& field : type->definition ? type->definition->bases() : std::span<const Class::Field>()) {
        count += field.is_virtual && field.type == base ? 1 : count_virtual_base(field.type, base);
    }
    return count;
}

/// A virtual base of `from` that `whole` reaches in more than one way, if there is one.
const HostType* shared_base(const HostType* whole, const HostType* from) {
    for (const Class::Field& field : from->definition ? from->definition->bases() : std::span<const Class::Field>()) {
        if (const HostType* found =
                count_virtual_base(whole, field.type) > 1 ? field.type : shared_base(whole, field.type)) {
            return found;
        }
    }
    return nullptr;
}

bool overrides_virtual(const Class& definition, std::string_view name) {
    return std::ranges::any_of(definition.bases(), [&](const Class::Field& base) {
        return base.type->definition &&
               std::ranges::any_of(base.type->definition->scope.find(name).functions, &Function::is_virtual);
    });
}

} // namespace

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

void Interpreter::declare_method(const HostType* type, const FunctionSyntax& syntax) {
    Class& owner = *type->definition;
    const NamePart& name = syntax.name.last();
    const bool is_destructor = name.text == destructor_name;
    const bool is_move = is_copy_constructor(syntax) && syntax.parameters[0].type->is_rvalue;
    const bool is_copy = is_copy_constructor(syntax) && !is_move;
    owner.copies_plainly = owner.copies_plainly || (is_copy && syntax.is_defaulted);
    owner.moves_plainly = owner.moves_plainly || is_move;
    owner.never_moves = (owner.never_moves || is_copy || is_destructor) && !owner.moves_plainly;
    const bool is_idle = is_destructor && syntax.body && syntax.body->as<Statement::Block>()->body.empty();
    const bool befriends_other = syntax.is_friend && !syntax.body &&
                                 (owner.origin || !syntax.template_parameters.empty() || syntax.name.parts.size() > 1);
    // We copy field by field anyway, so `= default` with a parameter adds nothing.
    if ((syntax.is_defaulted && (is_destructor || !syntax.parameters.empty())) || is_idle || befriends_other) {
        return;
    }
    Function* function =
        &functions_.emplace_back(Function{.declaration = &syntax,
                                          .definition = syntax.body ? &syntax : nullptr,
                                          .scope = &owner.scope,
                                          .is_method = !syntax.is_static && !syntax.is_friend,
                                          .owner = type,
                                          .is_virtual = syntax.is_virtual || overrides_virtual(owner, name.text)});
    if (is_copy_constructor(syntax) && !syntax.is_deleted) {
        (syntax.parameters[0].type->is_rvalue ? owner.move_constructor : owner.copy_constructor) = function;
    }
    if (is_destructor) {
        owner.destructor = function;
        has_destructors_ = true;
    }
    (syntax.is_friend               ? owner.friends
     : !syntax.result               ? owner.constructors
     : name.text == conversion_name ? owner.conversions
                                    : overloads_named(owner.scope, name))
        .push_back(function);
}

void Interpreter::use_members_of_pack(Class& owner, const Statement::Using& use, Span span) {
    for (size_t i = 0, count = required_pack_length(use.expanded, span); i < count; i++) {
        const Inner inner(*this);
        choose_from_packs(use.expanded, i);
        // A lambda has no members to name, and is found when the object is called.
        if (const Entity base = resolve_qualifier(use.target); !base.type.type || base.type.type->definition) {
            const Entity named = find_member(base, use.as);
            if (const auto [place, is_new] = owner.scope.names.try_emplace(use.as.text, named); !is_new) {
                std::ranges::copy(named.functions, std::back_inserter(place->second.functions));
            }
        }
    }
}

void Interpreter::declare_member(const HostType* type, const Statement& member) {
    spend(member.span, steps_per_member);
    Class& owner = *type->definition;
    if (const auto* function = member.as<Statement::Function>()) {
        declare_method(type, *function->syntax);
        return;
    }
    if (const auto* use = member.as<Statement::Using>(); use && !use->expanded.empty()) {
        use_members_of_pack(owner, *use, member.span);
        return;
    }
    if (const auto* use = member.as<Statement::Using>(); use && use->target.parts.size() > 1) {
        const std::vector<NamePart>& parts = use->target.parts;
        const HostType* base = resolve_qualifier(use->target).type.type;
        if (base && (parts.back().text == parts[parts.size() - 2].text || base->name == parts.back().text ||
                     base->name.starts_with(fmt::format("{}<", parts.back().text)))) {
            owner.constructs_as = base;
            return;
        }
    }
    const auto* variables = member.as<Statement::Variables>();
    if (!variables || variables->is_static) {
        execute(member);
        return;
    }
    for (const Declarator& field : variables->declarators) {
        const DeclaredType declared = resolve_type(*field.type);
        if (!declared.type || field.name.parts.empty()) {
            throw Rejection(field.span, "a field cannot be 'auto'");
        }
        const int index = static_cast<int>(owner.fields.size());
        owner.scope.declare(field.name.last(),
                            {.is = Entity::Is::Field, .type = declared, .field = index, .scope = &owner.scope});
        const int64_t width = field.width ? to_integer(evaluate(*field.width)) : 0;
        if (field.width &&
            (width < 1 || width > declared.type->number.bytes() * 8 || declared.type->number.is_float() ||
             !(declared.type->is(Kind::Number) || declared.type->is(Kind::Enum)))) {
            throw Rejection(field.width->span, "'{}' cannot have {} bits", declared.type->name, width);
        }
        owner.fields.push_back({&field, declared.type, declared.is_reference, static_cast<uint8_t>(width)});
    }
}

void Interpreter::add_base(const HostType* type, const TypeSyntax& syntax, const Statement::Class& node) {
    Class& definition = *type->definition;
    const HostType* base = concrete_type(syntax);
    if (base->is(Kind::Generator)) {
        definition.is_generator = true;
        definition.scope.libraries.emplace_back("Generator");
        generator_class_ = generator_class_ || units_[unit_].is_sought ? generator_class_ : &node.name;
        return;
    }
    const bool is_library_class = base->is(Kind::Callable) || (!base->owners.empty() && !base->is(Kind::Enum));
    if (base->is(Kind::Class) ? !base->definition->is_complete : !is_library_class) {
        throw Rejection(syntax.span, "'{}' cannot be a base, since it is no class or is not defined yet", base->name);
    }
    definition.is_generator = definition.is_generator || (base->definition && base->definition->is_generator);
    definition.scope.libraries.insert(definition.scope.libraries.end(), base->owners.begin(), base->owners.end());
    definition.fields.push_back({.type = base, .is_virtual = std::ranges::count(node.virtual_bases, &syntax) != 0});
    definition.base_count++;
    if (const HostType* shared = shared_base(type, type)) {
        throw unsupported(syntax.span, fmt::format("reaching the virtual base '{}' in two ways", shared->name));
    }
}

const HostType* Interpreter::new_class(std::string name) {
    return types_.add({.kind = Kind::Class, .name = std::move(name), .definition = &classes_.emplace_back()});
}

void Interpreter::define_class(const HostType* type, const Statement::Class& node) {
    Class& definition = *type->definition;
    definition.scope = {.parent = lasting_scope(), .is_local = false, .owner = type};
    definition.home = definition.home ? definition.home : definition.scope.parent;
    definition.is_union = node.is_union;
    while (definition.home->owner) {
        definition.home = definition.home->owner->definition->home;
    }
    definition.scope.declare(node.name, {.is = Entity::Is::Type, .type = {type}});
    for (const TypeSyntax* base : node.bases) {
        const auto pack = std::ranges::find(node.expanded_bases, base, &std::pair<const TypeSyntax*, WordList>::first);
        const WordList words = pack == node.expanded_bases.end() ? WordList{} : pack->second;
        for (size_t i = 0, count = words.empty() ? 1 : required_pack_length(words, base->span); i < count; i++) {
            const Inner inner(*this);
            choose_from_packs(words, i);
            add_base(type, *base, node);
        }
    }
    const Temporarily in_class(scope_, &definition.scope);
    bool is_usable = true;
    for (const Statement* member : node.members) {
        if (!attempt(member->span, [&] { declare_member(type, *member); })) {
            declare_failed(*member);
            // A generator is made once and without arguments, so it can do without any member but a constructor.
            const auto* broken = member->as<Statement::Broken>();
            is_usable = is_usable && definition.is_generator &&
                        !(broken && std::ranges::count(broken->words, node.name.text) != 0);
        }
    }
    if (!is_usable) {
        throw FollowOn();
    }
    definition.is_complete = true;
}

Interpreter::Flow Interpreter::execute_node(const Statement::Class& node, Span span) {
    spend(span, steps_per_member);
    Scope* home = scope_;
    if (node.qualified.parts.size() > 1) {
        const Entity owner = resolve_qualifier(node.qualified);
        find_member(owner, node.name);
        if (!owner.scope && !owner.type.type->definition) {
            throw Rejection(node.name.span, "a member cannot be added to '{}'", owner.type.type->name);
        }
        home = owner.scope ? owner.scope : &owner.type.type->definition->scope;
    }
    const auto known = home->names.find(node.name.text);
    const HostType* type =
        known != home->names.end() && known->second.is == Entity::Is::Type ? known->second.type.type : nullptr;
    const bool is_class = type && type->is(Kind::Class);
    if (is_class && node.is_defined && type->definition->span == span &&
        type->definition->scope.enclosing_unit() != unit_) {
        return Flow::Next;
    }
    // What a mere declaration was taken for may turn out to be another unit's class of the same name.
    if (is_class && node.is_defined && type->definition->is_complete &&
        type->definition->scope.enclosing_unit() != unit_) {
        home->names.erase(known);
    }
    if (!is_class || (node.is_defined && type->definition->is_complete)) {
        const Entity* shared = shared_type(node.name, node.is_defined ? span : Span{});
        type = shared && shared->type.type && shared->type.type->is(Kind::Class)
                   ? shared->type.type
                   : new_class(std::string(node.name.text));
        home->declare(node.name, {.is = Entity::Is::Type, .type = {type}, .is_internal = in_unnamed_namespace_});
    }
    if (node.is_defined && !type->definition->is_complete) {
        const Temporarily at_home(scope_, home == scope_ ? home : seen_from(scope_->enclosing_unit(), home));
        type->definition->span = span;
        define_class(type, node);
    }
    return Flow::Next;
}

std::pair<const Function*, Ref> Interpreter::final_overrider(const Function& function, Ref self) {
    std::pair<const Function*, Ref> found{&function, self};
    while ((self = derived_part(*self))) {
        Scope& scope = self->type->definition->scope;
        const auto named = scope.names.find(function.declaration->name.last().text);
        const auto converts_alike = [&](const Function* other) {
            const auto result_of = [&](const Function& conversion) {
                const Inner inner(*this, conversion.scope);
                return resolve_type(*conversion.declaration->result).type;
            };
            return function.declaration->name.last().text == conversion_name &&
                   other->declaration->template_parameters.empty() && result_of(*other) == result_of(function);
        };
        const std::vector<Function*>& conversions = self->type->definition->conversions;
        if (const auto conversion = std::ranges::find_if(conversions, converts_alike);
            conversion != conversions.end()) {
            found = {*conversion, self};
        }
        if (named == scope.names.end()) {
            continue;
        }
        for (const Function* candidate : usable(named->second).functions) {
            if (candidate->owner == self->type && same_parameters(function, *candidate->declaration, scope)) {
                found = {candidate, self};
            }
        }
    }
    return found;
}

} // namespace lw::front
