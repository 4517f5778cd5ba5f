#pragma once

#include "engine/backend/source/library.h"

namespace lw::source {

/// The functions that GLSL lacks, leaves undefined for some operands, or allows to be too rough.
LibraryFunctions glsl_functions();
/// As `library_definition`.
std::string glsl_definition(std::string_view name, const Dialect& dialect);

} // namespace lw::source
