#pragma once

// The user's names where the caller of a library meets them.

#include "engine/lower/standalone/parameters.h"

namespace lw {

struct FunctionName {
    std::vector<std::string> namespaces;
    std::string inner;
    /// With C linkage.
    std::string symbol;
    /// Why it is not what was wished for. Empty if it is.
    std::string reason;
};

/// From any text, in which `::` follows each namespace.
FunctionName function_name_for(std::string_view wish);

/// One for each, and no two alike.
std::vector<std::string> parameter_identifiers(std::span<const Parameter> parameters);

/// Any text as part of one line of a comment, in C or CMake.
std::string comment_text(std::string_view text);

} // namespace lw
