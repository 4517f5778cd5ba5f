#include "engine/front/host/memory/layout.h"

#include "engine/front/host/scope.h"
#include "engine/pipeline/algorithm/rejection.h"

#include <algorithm>

namespace lw::front {
namespace {

constexpr int64_t pointer_bytes = 8;

int64_t rounded_up(int64_t offset, int64_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

bool has_virtual_methods(const Class& definition) {
    return std::ranges::any_of(definition.scope.names, [](const auto& named) {
        return std::ranges::any_of(named.second.functions, &Function::is_virtual);
    });
}

Layout layout_of_class(const HostType* type, Span span) {
    const Class& definition = *type->definition;
    const bool has_table = definition.base_count == 0 && has_virtual_methods(definition);
    Layout layout{.alignment = has_table ? pointer_bytes : 1};
    int64_t bits = has_table ? pointer_bytes * 8 : 0;
    for (const Class::Field& field : definition.fields) {
        const Layout part = field.is_reference || field.type == type ? Layout{pointer_bytes, pointer_bytes}
                                                                     : layout_of(field.type, span);
        const bool is_empty_base =
            !field.syntax && part.size == 1 && field.type->definition && field.type->definition->fields.empty();
        const int64_t unit = part.alignment * 8;
        const bool shares_unit = field.width != 0 && bits % unit + field.width <= unit;
        layout.offsets.push_back(definition.is_union ? 0 : shares_unit ? bits : rounded_up(bits, unit));
        bits = std::max(bits, layout.offsets.back() + (field.width != 0 ? field.width
                                                       : is_empty_base  ? 0
                                                                        : part.size * 8));
        layout.alignment = std::max(layout.alignment, part.alignment);
    }
    layout.size = std::max<int64_t>(rounded_up(bits, layout.alignment * 8) / 8, 1);
    return layout;
}

} // namespace

Layout layout_of(const HostType* type, Span span) {
    Layout layout;
    if (type->is(Kind::Number) || type->is(Kind::Enum)) {
        layout = {type->number.bytes(), type->number.bytes()};
    } else if (type->is(Kind::Array)) {
        layout = layout_of(type->element(), span);
        layout.size = type->length < 0 || type->length > INT32_MAX ? INT64_MAX : layout.size * type->length;
    } else if (type->is(Kind::Class) && type->definition->is_complete) {
        layout = layout_of_class(type, span);
    } else if (type->is(Kind::Void)) {
        layout = {1, 1};
    } else {
        layout = {pointer_bytes * (type->is(Kind::String) ? 4 : type->is(Kind::Vector) ? 3 : 1), pointer_bytes};
    }
    if (layout.size > INT32_MAX) {
        throw Rejection(span, "'{}' has no size that 'sizeof' could give", type->name);
    }
    return layout;
}

bool is_plain_data(const HostType* type) {
    if (type->is(Kind::Class)) {
        return type->definition->is_complete &&
               std::ranges::all_of(type->definition->fields, [&](const Class::Field& field) {
                   return !field.is_reference && field.type != type && is_plain_data(field.type);
               });
    }
    return type->is(Kind::Array) ? is_plain_data(type->element()) : type->is(Kind::Number) || type->is(Kind::Enum);
}

} // namespace lw::front
