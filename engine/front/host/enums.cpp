// Declaring enums.

#include "engine/front/host/interpreter.h"

#include <algorithm>

namespace lw::front {
namespace {

/// An enum is kept to the end of the run, so declaring one costs as much as the memory that it takes.
constexpr int64_t steps_per_enum = 100;

Type type_that_holds(const std::vector<int64_t>& values) {
    for (const Type type : {Type::index(), Type::unsigned_int(32)}) {
        if (std::ranges::all_of(values,
                                [&](int64_t value) { return Scalar::from_int(type, value).payload == value; })) {
            return type;
        }
    }
    return Type::signed_int(64);
}

} // namespace

Interpreter::Flow Interpreter::execute_node(const Statement::Enum& node, Span span) {
    spend(span, steps_per_enum);
    const auto known = scope_->names.find(node.name.text);
    const Entity* earlier =
        known != scope_->names.end() ? &known->second : shared_type(node.name, node.is_defined ? span : Span{});
    const HostType* type = earlier && earlier->is == Entity::Is::Type ? earlier->type.type : nullptr;
    const bool is_same = type && type->is(Kind::Enum) && type->definition &&
                         (!type->definition->is_complete || !node.is_defined || known == scope_->names.end() ||
                          type->definition->span == span);
    const std::vector<int64_t> values = enumerator_values(node);
    if (!is_same) {
        Class& definition = classes_.emplace_back();
        definition.home = scope_->owner      ? scope_->owner->definition->home
                          : scope_->is_local ? global_around(*scope_)
                                             : scope_;
        type =
            types_.add({.kind = Kind::Enum,
                        .name = node.name.text.empty() ? "enum" : std::string(node.name.text),
                        .number = node.underlying ? concrete_type(*node.underlying)->number : type_that_holds(values),
                        .definition = &definition,
                        .is_scoped = node.is_scoped});
    }
    if (!node.name.text.empty() && (!is_same || known == scope_->names.end())) {
        scope_->declare(node.name, {.is = Entity::Is::Type, .type = {type}, .is_internal = in_unnamed_namespace_});
    }
    if (node.is_defined) {
        declare_enumerators(type, node, values);
        type->definition->is_complete = true;
        type->definition->span = span;
    }
    return Flow::Next;
}

std::vector<int64_t> Interpreter::enumerator_values(const Statement::Enum& node) {
    const Inner inner(*this);
    std::vector<int64_t> values;
    for (const auto& [name, initial] : node.enumerators) {
        values.push_back(initial          ? to_integer(evaluate(*initial))
                         : values.empty() ? 0
                                          : static_cast<int64_t>(values.back() + uint64_t{1}));
        // Inside the braces an enumerator is a plain number.
        const HostType* type =
            node.underlying ? concrete_type(*node.underlying) : number_type(type_that_holds({values.back()}));
        scope_->declare(name, {.is = Entity::Is::Variable,
                               .object = make_number(type, {Type::signed_int(64), values.back()}, name.span).object,
                               .type = {type, false, true}});
    }
    return values;
}

void Interpreter::declare_enumerators(const HostType* type, const Statement::Enum& node,
                                      const std::vector<int64_t>& values) {
    for (size_t i = 0; i < values.size(); i++) {
        const NamePart& name = node.enumerators[i].first;
        const Entity entity{.is = Entity::Is::Variable,
                            .object = make_number(type, {Type::signed_int(64), values[i]}, name.span).object,
                            .type = {type, false, true},
                            .is_internal = true};
        if (!type->definition->is_complete) {
            type->definition->scope.declare(name, entity);
        }
        if (!node.is_scoped) {
            scope_->declare(name, entity);
        }
    }
}

} // namespace lw::front
