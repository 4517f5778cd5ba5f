#pragma once

#include "engine/lower/loops/steady_range.h"
#include "engine/lower/lowering.h"

#include <unordered_map>

namespace lw {

/// The turns of a loop that are away from all edges, and what its body comes to there.
struct SteadyState {
    SteadyRange range;
    /// Each clamp, shift and guard that is decided in those turns, and what takes its place.
    std::unordered_map<Expr, Expr> choices;
    bool drops_guard = false;
};

/// Has no choices if the For would gain nothing from being partitioned. `lanes` are the variables of the vector loops
/// around it, all of whose lanes must agree on the range. If `decided` has the choices of the loops around it, this
/// one also takes the clamps of vectors that they have left and that are the same in all its turns.
SteadyState find_steady_state(const Lowering& cx, StmtId loop, const std::vector<VarId>& lanes,
                              const std::unordered_map<Expr, Expr>* decided);

} // namespace lw
