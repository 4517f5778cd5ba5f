#pragma once

#include "engine/live/results.h"
#include "engine/live/steps/plan/calls.h"

#include <set>

namespace lw::walk {

/// Some of the calls of a schedule.
struct Partial {
    std::set<OriginId> kept;
    /// Placements that give `compute_root()` for as long as they are not kept.
    std::set<OriginId> rooted;
    /// A kept call of which only the splits count, with guarded tails, and perhaps the reorder.
    OriginId begun;
    bool begun_reorders = false;
    /// If there is one, factors are as it has them.
    std::shared_ptr<const Pipeline> factors;

    DirectiveFilter filter() const;
};

/// Whether inlining all that can be would make the code explode, as in a long chain of stencils.
bool is_too_deep_to_inline(const Pipeline& bare);

} // namespace lw::walk
