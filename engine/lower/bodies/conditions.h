#pragma once

#include "engine/ir/interval.h"

namespace lw {

/// The negation, as a comparison where that is exact.
Expr opposite(Expr condition);

/// The conditions that must all hold for this one to, from left to right.
std::vector<Expr> conjuncts_of(Expr condition);

/// For `<` or `<=` of indices, an index that is at most zero just if the comparison holds. Otherwise undefined.
Expr excess_of(Expr condition);

/// Ends for an index that hold wherever the conditions do. `x + r` is at most `n - 1` where `x + r < n`, which
/// interval analysis could not tell from the ranges of `x` and `r`.
Interval ends_where(Expr index, std::span<const Expr> conditions);

/// One box if a condition that no loop changes holds, and otherwise the other.
Box choose_box(Expr condition, Box then, const Box& otherwise);

} // namespace lw
