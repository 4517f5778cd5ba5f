#pragma once

// What the letters and the facts in a Formula stand for.

#include "engine/backend/source/c/library/function.h"

#include <optional>

namespace lw::source::c {

/// Of a letter, or of a name such as `u8x16`. Nothing for a letter that is no value's, such as that of a pointer.
std::optional<Type> type_for(std::string_view placeholder, const Function& function);

/// The word is what follows the `@`.
std::string fact_for(std::string_view word, const Function& function, int register_bytes);

} // namespace lw::source::c
