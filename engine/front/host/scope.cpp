#include "engine/front/host/scope.h"

#include "engine/front/library/api.h"
#include "engine/pipeline/algorithm/rejection.h"

namespace lw::front {
namespace {

std::span<const Class::Field> bases_of(const HostType* type) {
    return type && type->definition ? type->definition->bases() : std::span<const Class::Field>();
}

const Entity* own_entity(const Scope& scope, std::string_view name) {
    if (scope.names.empty()) {
        return nullptr;
    }
    const auto found = scope.names.find(name);
    return found == scope.names.end() ? nullptr : &found->second;
}

Entity find_directly(const Scope& scope, std::string_view name) {
    if (scope.shown) {
        return find_directly(*scope.shown, name);
    }
    if (const Entity* own = own_entity(scope, name)) {
        return *own;
    }
    for (const Class::Field& base : bases_of(scope.owner)) {
        Entity entity = base.type->definition ? find_directly(base.type->definition->scope, name) : Entity{};
        if (entity.is != Entity::Is::Nothing) {
            return entity;
        }
    }
    const ApiName* api = find_api(scope.libraries, name);
    // In a class that derives from Func, `Func` is still the type and not its constructor.
    return api && api->owner != api->name ? Entity{.is = Entity::Is::Library, .api = api} : Entity{};
}

} // namespace

int distance_to_base(const HostType* type, const HostType* base) {
    if (type == base) {
        return 0;
    }
    for (const Class::Field& field : bases_of(type)) {
        if (const int distance = distance_to_base(field.type, base); distance >= 0) {
            return distance + 1;
        }
    }
    return -1;
}

Ref base_part(const Ref& object, const HostType* base) {
    if (!object || object->type == base) {
        return object;
    }
    for (size_t i = 0; i < std::min(bases_of(object->type).size(), object->parts.size()); i++) {
        if (const Ref part = base_part(object->parts[i], base)) {
            return {object, part.get()};
        }
    }
    return nullptr;
}

const HostType* library_base(const HostType* type) {
    for (const Class::Field& base : bases_of(type)) {
        if (const HostType* found = base.type->is(Kind::Class) ? library_base(base.type) : base.type) {
            return found;
        }
    }
    return nullptr;
}

Value as_library_base(const Value& value) {
    Value result = value;
    if (const Ref base = base_part(value.object, library_base(value->type))) {
        result.object = base;
    }
    return result;
}

Ref derived_part(const Object& object) {
    const auto* link = std::any_cast<Enclosing>(&object.extra);
    return link ? link->derived.lock() : nullptr;
}

int Scope::enclosing_unit() const {
    const Scope* scope = this;
    while (scope->parent && scope->unit < 0) {
        scope = scope->parent;
    }
    return scope->unit;
}

const Entity* Scope::local_variable(std::string_view name) const {
    for (const Scope* scope = this; scope->is_local; scope = scope->parent) {
        if (const Entity* own = own_entity(*scope, name)) {
            return own->is == Entity::Is::Variable && own->object ? own : nullptr;
        }
    }
    return nullptr;
}

Entity Scope::find(std::string_view name) const {
    Entity entity = find_directly(*this, name);
    // The latest first, so that the user's namespaces come before Halide's, which is always in use.
    for (auto other = used.rbegin(); entity.is == Entity::Is::Nothing && other != used.rend(); ++other) {
        entity = find_directly(**other, name);
    }
    return entity;
}

Entity Scope::look_up(std::string_view name) const {
    const Scope* library = this;
    for (; library->parent; library = library->parent) {
        if (const Entity* own = own_entity(*library, name)) {
            return *own;
        }
        const bool has_more = library->owner || library->shown || !library->libraries.empty() || !library->used.empty();
        if (library->is_local || !has_more) {
            continue;
        }
        if (Entity entity = library->find(name); entity.is != Entity::Is::Nothing) {
            return entity;
        }
    }
    // What a function brings in with `using namespace` does not hide the members of its class.
    for (const Scope* scope = this; scope; scope = scope->parent) {
        if (scope == library || (scope->is_local && !scope->used.empty())) {
            if (Entity entity = scope->find(name); entity.is != Entity::Is::Nothing) {
                return entity;
            }
        }
    }
    return {};
}

Entity Scope::look_up(const NamePart& use) const {
    Entity nearest = look_up(use.text);
    if (!nearest.order.follows(use.order)) {
        return nearest;
    }
    for (const Scope* scope = this; scope; scope = scope->parent) {
        std::vector<const Scope*> searched{scope};
        searched.insert(searched.end(), scope->used.rbegin(), scope->used.rend());
        for (const Scope* each : searched) {
            if (Entity entity = find_directly(*each, use.text);
                entity.is != Entity::Is::Nothing && !entity.order.follows(use.order)) {
                return entity;
            }
        }
    }
    return nearest;
}

Entity& Scope::declare(const NamePart& name, Entity entity) {
    entity.span = name.span;
    entity.order = is_local || path.empty() ? Order{} : name.order;
    if (const auto known = names.find(name.text); known != names.end() && known->second.is == Entity::Is::Failed) {
        names.erase(known);
    }
    const auto [place, is_new] = names.try_emplace(name.text, std::move(entity));
    if (!is_new) {
        throw Rejection(name.span, "'{}' is already declared", name.text)
            .note(place->second.span, "it is declared here");
    }
    return place->second;
}

void Scope::list_names(std::vector<std::string>& out, bool with_parents) const {
    const auto list = [&](const Scope& scope) {
        const auto first = static_cast<ptrdiff_t>(out.size());
        for (const auto& [name, entity] : scope.names) {
            if (!name.starts_with("__")) {
                out.emplace_back(name);
            }
        }
        std::sort(out.begin() + first, out.end());
        list_api(scope.libraries, out);
    };
    list(shown ? *shown : *this);
    for (const Class::Field& base : bases_of(owner)) {
        if (base.type->definition) {
            base.type->definition->scope.list_names(out, false);
        }
    }
    for (const Scope* other : used) {
        list(*other);
    }
    if (with_parents && parent) {
        parent->list_names(out, true);
    }
}

} // namespace lw::front
