#include "engine/ir/type.h"

#include <fmt/core.h>

namespace lw {
namespace {

std::string spell(Type type, std::string_view kind) {
    const std::string element = type.is_bool() ? "bool" : fmt::format("{}{}", kind, type.bits);
    return type.is_vector() ? fmt::format("{}x{}", element, type.lanes) : element;
}

} // namespace

std::string short_name(Type type) {
    return spell(type, type.is_float() ? "f" : type.is_uint() ? "u" : "i");
}

std::string to_string(Type type) {
    return spell(type, type.is_float() ? "float" : type.is_uint() ? "uint" : "int");
}

} // namespace lw
