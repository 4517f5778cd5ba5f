#pragma once

#include "engine/ir/scalar.h"

#include <optional>
#include <vector>

namespace lw {

/// A number as the user types it, or `true` or `false`. Throws DataError if the type cannot hold it.
Scalar parse_scalar(Type type, std::string_view text);
/// The shortest text that `parse_scalar` reads back as the same value.
std::string to_binding(Scalar value);
/// Of two values of one type.
bool is_below(Scalar a, Scalar b);

/// Nothing unless the whole text is an int32.
std::optional<int32_t> parse_coordinate(std::string_view text);
/// The parts between separators, empty ones too, without the spaces around them.
std::vector<std::string_view> split_at(std::string_view text, std::string_view separator);

} // namespace lw
