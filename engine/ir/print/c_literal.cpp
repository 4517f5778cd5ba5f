#include "engine/ir/print/c_literal.h"

#include <fmt/core.h>

#include <cmath>

namespace lw {
namespace {

std::string real_literal(Scalar value) {
    const double number = value.to_double();
    const bool is_single = value.type.bits == 32;
    if (!std::isfinite(number)) {
        return std::isnan(number) ? "NAN" : number < 0 ? "-INFINITY" : "INFINITY";
    }
    const std::string digits = is_single ? fmt::format("{}", static_cast<float>(number)) : fmt::format("{}", number);
    return digits + (digits.find_first_of(".e") == std::string::npos ? ".0" : "") + (is_single ? "f" : "");
}

} // namespace

std::string c_literal(Scalar value) {
    const Type type = value.type;
    if (type.is_float()) {
        return real_literal(value);
    }
    if (type.is_bool()) {
        return value.payload != 0 ? "true" : "false";
    }
    if (type.bits < 32) {
        return std::to_string(value.payload);
    }
    if (type.is_uint()) {
        return fmt::format("{}{}", static_cast<uint64_t>(value.payload), type.bits == 32 ? "u" : "ull");
    }
    // The lowest has no literal of its own type.
    return value == Scalar::lowest(type) ? fmt::format("INT{}_MIN", type.bits)
                                         : fmt::format("{}{}", value.payload, type.bits == 64 ? "ll" : "");
}

} // namespace lw
