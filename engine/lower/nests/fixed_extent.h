#pragma once

#include "engine/lower/lowering.h"

namespace lw {

/// The most turns that a vector or unrolled loop over this range can have. If there is no such constant, or it is too
/// large, it reports that and gives 1. `var` is the loop's place in `StageBody::vars`, if no directive made the loop.
int64_t fixed_extent(Lowering& cx, PlaceId loop, const Range& range, std::optional<size_t> var);

} // namespace lw
