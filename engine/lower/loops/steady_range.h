#pragma once

#include "engine/ir/ir.h"

namespace lw {

/// Turns of a loop in which some conditions are sure to hold. They may hold in others too.
struct SteadyRange {
    /// The first and the last turn, where there is a limit.
    Interval turns;
    /// What must hold besides, and is the same in every turn. May be undefined.
    Expr provided;
};

/// Narrows the range to turns in which `excess <= 0`, or gives nothing if it cannot tell which those are.
/// `excess` must depend on the loop's variable only directly, not through definitions.
std::optional<SteadyRange> narrowed(SteadyRange range, VarId var, Expr excess);

} // namespace lw
