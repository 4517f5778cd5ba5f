#include "engine/backend/source/c/library/function.h"

#include <fmt/core.h>

namespace lw::source::c {

std::string Function::name() const {
    std::string text = word == "convert" ? "" : word + '_';
    text += combine.empty() ? "" : combine + '_';
    text += count == 0 ? "" : fmt::format("{}{}_", count < 0 ? "back_" : "", std::abs(count));
    text += lanes == 0 ? "" : fmt::format("by_{}_", lanes);
    text += phase ? fmt::format("from_{}_", *phase) : "";
    text += short_name(type);
    return other == type || count != 0 ? text : text + "_of_" + short_name(other);
}

std::string type_name(Type type) {
    if (type.is_vector() || type.is_bool()) {
        return short_name(type);
    }
    if (type.is_float()) {
        return type.bits == 32 ? "float" : "double";
    }
    return to_string(type) + "_t";
}

Type mask_of(Type type) {
    return type.is_vector() ? Type::signed_int(type.bits).with_lanes(type.lanes) : Type::boolean();
}

Type in_memory(Type type) {
    return type.is_bool() ? Type::unsigned_int(8).with_lanes(type.lanes) : type;
}

int bytes_of(Type type) {
    return type.bytes() * type.lanes;
}

} // namespace lw::source::c
