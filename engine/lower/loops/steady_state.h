#pragma once

#include "engine/lower/loops/steady_range.h"

#include <unordered_map>

namespace lw {

/// The turns of a loop that are away from all edges, and what its body comes to there.
struct SteadyState {
    SteadyRange range;
    /// Each clamp, shift and guard that is decided in those turns, and what takes its place.
    std::unordered_map<Expr, Expr> choices;
    bool drops_guard = false;
};

/// Vector, unrolled and very short loops are not partitioned. The loop around them allows for all their turns.
bool is_short(const For& loop);

/// Has no choices if the loop would gain nothing from being partitioned.
SteadyState find_steady_state(Ir& ir, const For& loop);

} // namespace lw
