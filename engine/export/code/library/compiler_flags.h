#pragma once

#include "engine/export/code/subject.h"

namespace lw {

/// Lines of CMake that give the library the target's instruction sets and rules for floats, as GCC and Clang spell
/// them.
std::vector<std::string> compiler_flag_lines(const Subject& subject);

} // namespace lw
