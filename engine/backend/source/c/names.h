#pragma once

// The user's words in C and the languages that are like it.

#include <string>
#include <string_view>

namespace lw::source {

/// Of C or C++.
bool is_c_keyword(std::string_view word);
/// Whether a variable of this name could meet a macro or a type of the system's headers, or a name of our runtime.
bool is_reserved_in_c(std::string_view word);

/// In quotes, with escapes for all but printable ASCII, and with no trigraph.
std::string c_string(std::string_view text);

} // namespace lw::source
