#pragma once

#include "engine/backend/source/dialect.h"

#include <optional>

namespace lw::source {

// The functions that GLSL lacks, leaves undefined for some operands, or allows to be too rough.

/// Such as `div_i32`, if the library has one for this word and type.
std::optional<std::string> library_name(std::string_view word, Type type);
/// The lines that define a function or macro, with four spaces for each level. Empty if it is not the library's.
std::string library_definition(std::string_view name, const Dialect& dialect);

} // namespace lw::source
