#pragma once

#include "engine/lower/lowering.h"

namespace lw {

/// The loops of one stage over one region, and the arithmetic that leads from them back to its Vars.
struct StageLoops {
    /// A let, or a guard that the rest of the level stands behind.
    struct Step {
        VarId var;
        Expr guard;
    };
    /// What is known once a loop has begun a turn. The first level stands outside all loops.
    struct Level {
        PlaceId place;
        std::vector<Step> steps;
    };

    /// Outermost first.
    std::vector<Level> levels;
    /// For each of `StageBody::vars`.
    std::vector<Expr> coordinates;
    /// Of split factors that are known only at run time.
    std::vector<Check> checks;
};

/// The interval of each of `StageBody::vars` when a stage covers this region of its Func.
Box domain_of(Lowering& cx, StageId stage, const Box& region);

/// Applies the splits and fuses of a Stage place to a domain, and gives its Loop places their variables and ranges.
StageLoops make_loops(Lowering& cx, PlaceId stage, const Box& domain);

/// The part of the domain that is visited inside one turn of a level, tails included.
Box domain_inside(const Lowering& cx, const StageLoops& loops, size_t level);

} // namespace lw
