#pragma once

// The words of a pasted piece of a shell script, a Makefile or a CMakeLists.txt.

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lw::build {

using Words = std::vector<std::string>;
using Variables = std::map<std::string, Words>;

/// Without the first `count`.
Words after(const Words& words, size_t count);

/// Each command of a shell or of make, without quotes, comments, prompts and line continuations.
std::vector<Words> shell_commands(std::string_view text);

/// Each call, as its name in lower case and then its arguments. Empty if the text is not CMake's.
std::vector<Words> cmake_calls(std::string_view text);

/// Puts in the values of `$(NAME)`, `${NAME}` and `$NAME`. Those that are not known stay as they are.
Words expanded(const Words& words, const Variables& variables);
/// The first variable that is left in a word, or an empty string.
std::string variable_in(const std::string& word);

} // namespace lw::build
