#include "engine/live/bindings/numbers.h"

#include "engine/live/array.h"

#include <fmt/core.h>

#include <array>
#include <charconv>

namespace lw {
namespace {

template <typename Number>
std::optional<Number> parse_whole(std::string_view text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::string expected_of(Type type) {
    if (type.is_bool()) {
        return "true or false";
    }
    if (type.is_float()) {
        return "a number such as 0.5 or 1e-3";
    }
    return fmt::format("a whole number from {} to {}", to_binding(Scalar::lowest(type)),
                       to_binding(Scalar::highest(type)));
}

std::optional<Scalar> parse_boolean(std::string_view text) {
    const bool yes = text == "true" || text == "1";
    const bool no = text == "false" || text == "0";
    return yes || no ? std::optional(Scalar::from_int(Type::boolean(), yes ? 1 : 0)) : std::nullopt;
}

std::optional<Scalar> parse_number(Type type, std::string_view text) {
    return visit_type(type, [&]<typename Number>(Number) -> std::optional<Scalar> {
        const std::optional<Number> number = parse_whole<Number>(text);
        if (!number) {
            return std::nullopt;
        }
        if constexpr (std::is_floating_point_v<Number>) {
            return Scalar::from_double(type, *number);
        } else {
            return Scalar{type, static_cast<int64_t>(*number)};
        }
    });
}

} // namespace

Scalar parse_scalar(Type type, std::string_view text) {
    const std::optional<Scalar> value = type.is_bool() ? parse_boolean(text) : parse_number(type, text);
    if (!value) {
        throw DataError(fmt::format("'{}' is not a {}: write {}", text, to_string(type), expected_of(type)));
    }
    return *value;
}

std::string to_binding(Scalar value) {
    if (value.type.is_bool()) {
        return value.payload != 0 ? "true" : "false";
    }
    if (value.type.is_float()) {
        const double number = value.to_double();
        return value.type.bits == 32 ? fmt::format("{}", static_cast<float>(number)) : fmt::format("{}", number);
    }
    return value.type.is_uint() ? std::to_string(static_cast<uint64_t>(value.payload)) : std::to_string(value.payload);
}

bool is_below(Scalar a, Scalar b) {
    return compute(Op::Less, Type::boolean(), std::array{a, b}).payload != 0;
}

std::optional<int32_t> parse_coordinate(std::string_view text) {
    return parse_whole<int32_t>(text);
}

std::vector<std::string_view> split_at(std::string_view text, std::string_view separator) {
    std::vector<std::string_view> parts;
    for (size_t begin = 0; begin <= text.size();) {
        const size_t end = std::min(text.find(separator, begin), text.size());
        std::string_view part = text.substr(begin, end - begin);
        part.remove_prefix(std::min(part.find_first_not_of(' '), part.size()));
        parts.push_back(part.substr(0, part.find_last_not_of(' ') + 1));
        begin = end + separator.size();
    }
    return parts;
}

} // namespace lw
