#pragma once

#include "engine/lower/lowering.h"

namespace lw {

/// The loops that a storage is hoisted out of, outermost first.
std::vector<PlaceId> hoisted_loops(const Lowering& cx, PlaceId storage);

/// How many regions the ring buffer of a storage holds.
Expr ring_size(const Lowering& cx, PlaceId storage);

/// The most that an extent can be in any turn of a loop, or undefined if that has no bound.
Expr largest_in_loop(Expr extent, VarId loop);

} // namespace lw
