#pragma once

#include "engine/lower/lowering.h"

namespace lw {

/// What a production computes when this much is needed, given `bound`, `align_bounds` and their kin.
/// Adds the checks that a bound holds what is needed.
Box apply_bounds(Lowering& cx, PlaceId production, Box needed, std::vector<StmtId>& checks);

/// What must come out right when the production runs many times inside `level`, and this much is needed in all.
Box over_all_turns(Lowering& cx, PlaceId production, PlaceId level, Box needed);

} // namespace lw
