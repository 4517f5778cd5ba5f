#pragma once

// Random C++ whose output the language fixes, given that signed integers wrap. Its expressions have no effects, so the
// order of operands does not matter.

#include <cstdint>
#include <string>

namespace lw {

/// What every program needs before it.
extern const char* const random_program_prelude;

/// Declarations, among them `void run()`, which prints.
std::string random_program(uint64_t seed);

} // namespace lw
