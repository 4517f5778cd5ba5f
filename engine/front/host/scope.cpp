#include "engine/front/host/scope.h"

#include "engine/front/library/api.h"
#include "engine/pipeline/algorithm/rejection.h"

namespace lw::front {
namespace {

Entity find_directly(const Scope& scope, std::string_view name) {
    if (const auto found = scope.names.find(name); found != scope.names.end()) {
        return found->second;
    }
    const ApiName* api = find_api(scope.libraries, name);
    return api ? Entity{.is = Entity::Is::Library, .api = api} : Entity{};
}

} // namespace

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
        Entity entity = library->is_local ? find_directly(*library, name) : library->find(name);
        if (entity.is != Entity::Is::Nothing) {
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

Entity& Scope::declare(const NamePart& name, Entity entity) {
    entity.span = name.span;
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
            out.emplace_back(name);
        }
        std::sort(out.begin() + first, out.end());
        list_api(scope.libraries, out);
    };
    list(*this);
    for (const Scope* other : used) {
        list(*other);
    }
    if (with_parents && parent) {
        parent->list_names(out, true);
    }
}

} // namespace lw::front
