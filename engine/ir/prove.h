#pragma once

// Bounds on scalar int32 expressions that see through definitions and loop ranges, and keep track of terms that
// cancel: `min(base + 7, last) - base` is at most 7. Each may fail to find what is true, but is never wrong.

#include "engine/ir/ir.h"

namespace lw {

std::optional<int64_t> constant_high(Expr e);
std::optional<int64_t> constant_low(Expr e);
/// The one value that it can have.
std::optional<int64_t> constant_value(Expr e);
/// Whether a + gap <= b always holds.
bool proves_at_most(Expr a, Expr b, int64_t gap = 0);

enum class Trend : uint8_t { Constant, Rising, Falling, Unknown };

/// How `e` moves as `var` grows. Rising and Falling are not strict.
Trend trend(Expr e, VarId var);

} // namespace lw
