#pragma once

#include "engine/ir/expr.h"

#include <string>

namespace lw {

/// The message of a Check or a Print as the runtime of exported code reads it. Each `{}` has the letter of its value's
/// type: `{i}`, `{u}`, `{b}`, `{f}` for float32 and `{d}` for float64. Other braces stay doubled.
std::string typed_message(std::string_view message, std::span<const Expr> values);

} // namespace lw
