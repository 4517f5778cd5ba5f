#pragma once

#include "engine/lower/lowering.h"

namespace lw {

/// The loops of a stage and of those that share them, and the arithmetic that leads from the loops back to their Vars.
struct NestLoops {
    /// A let, or a guard that the rest of the level stands behind.
    struct Step {
        VarId var;
        Expr guard;
        Masking masking = Masking::IfCheap;
        /// The Point whose tail it guards, if it does.
        PlaceId tail_of;
    };

    /// Where a stage would be if no guard stopped it, straight from the variables of its loops.
    struct Unguarded {
        std::vector<Expr> coordinates;
        /// As in a Witness.
        Expr is_past;
        Expr is_shifted;
    };
    /// Where a stage is at its Point. The lists have an entry for each of `StageBody::vars`.
    struct Position {
        std::vector<Expr> coordinates;
        /// The same, unless a tail guards only the loads or only the stores.
        std::vector<Expr> stored;
        /// If defined, a tail keeps the old value unless it holds.
        Expr is_new;
        /// Only if witnesses are asked for.
        Unguarded unguarded;
    };

    /// What is known once a Stage has begun, or a Loop has begun a turn.
    std::unordered_map<PlaceId, std::vector<Step>> steps;
    /// A guard cannot stand in a loop that others share, so it waits for the first place that its stage has to itself.
    std::unordered_map<PlaceId, std::vector<Step>> entry_guards;
    /// By Point.
    std::map<PlaceId, Position> positions;
    /// Of split factors that are known only at run time.
    std::vector<StmtId> checks;
};

/// The interval of each of `StageBody::vars` when a stage covers this region of its Func.
Box domain_of(const Lowering& cx, StageId stage, const Box& region);

/// Applies the splits and fuses of a Stage place and its guests to the regions that `region_of` gives for each, and
/// gives the Loop places their variables and ranges.
NestLoops make_loops(Lowering& cx, PlaceId nest, const std::function<Box(StageId)>& region_of);

/// For each Point that is inside a level, the part of its domain that one turn of the level visits, tails included.
std::map<PlaceId, Box> domains_inside(const Lowering& cx, const NestLoops& loops, PlaceId level);

} // namespace lw
