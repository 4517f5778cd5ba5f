#include "engine/backend/source/dialect.h"

#include <fmt/core.h>

#include <cmath>

namespace lw::source {

std::vector<std::string> Dialect::barrier(const Barrier& barrier) const {
    std::vector<std::string> lines;
    if (barrier.fences_device_memory) {
        lines.push_back(function("fence_block", {}) + "();");
    }
    lines.push_back(function("barrier", {}) + "();");
    return lines;
}

std::string integer_literal(Scalar value, std::string_view wide_suffix) {
    if (value.type.is_bool()) {
        return value.payload != 0 ? "true" : "false";
    }
    const std::string_view size = value.type.bits == 64 ? wide_suffix : "";
    if (value.type.is_uint()) {
        return fmt::format("{}u{}", static_cast<uint64_t>(value.payload), size);
    }
    return value == Scalar::lowest(value.type) ? fmt::format("({}{} - 1)", value.payload + 1, size)
                                               : fmt::format("{}{}", value.payload, size);
}

std::optional<std::string> float_digits(Scalar value) {
    const double number = value.to_double();
    const auto single = static_cast<float>(number);
    const bool is_single = value.type.bits == 32;
    if (value.payload != 0 && !(is_single ? std::isnormal(single) : std::isnormal(number))) {
        return std::nullopt;
    }
    const std::string digits = is_single ? fmt::format("{}", single) : fmt::format("{}", number);
    return digits + (digits.find_first_of(".e") == std::string::npos ? ".0" : "");
}

} // namespace lw::source
