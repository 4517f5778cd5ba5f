#pragma once

#include "engine/ir/expr.h"

#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

namespace lw {

/// For what a walk remembers. These allocate nothing for each entry, but adding one moves the others.
template <typename Value>
using ExprMap = tsl::robin_map<Expr, Value>;
using ExprSet = tsl::robin_set<Expr>;

/// Most walks are short, and would spend their time on growing from nothing.
constexpr size_t first_buckets = 32;

} // namespace lw
