#pragma once

#include "engine/lower/lowering.h"

namespace lw {

/// Where one window feeds another, filling them all at once in the first turn would make each ring hold the windows
/// of all its consumers. Instead they go through some earlier turns together, in a loop inside the level whose first
/// run starts early and whose later runs have one turn. Each ring then holds only what its own readers need.
struct WarmUp {
    struct Member {
        PlaceId production;
        /// Whether it has begun.
        Expr guard;
        /// Of the variables in `region`, to stand behind the guard.
        std::vector<StmtId> lets;
        Box region;
    };

    VarId turn;
    Range range;
    /// Producers first.
    std::vector<Member> members;
};

/// What bounds inference knows of the productions of one level, each of which is a key.
struct LevelFlow {
    struct Read {
        /// The production of the level that it happens in, or none if it is in the level's own stage.
        PlaceId reader;
        Box box;
    };

    /// What a turn needs.
    std::map<PlaceId, Box> needed;
    std::map<PlaceId, std::vector<Read>> reads;
    /// What a production, with those inside it, reads of the others when it covers a region.
    std::function<std::map<PlaceId, Box>(PlaceId, const Box&)> reads_of;
};

/// Gives nothing unless there is a chain of windows that move up at a steady pace. Records what each must keep,
/// and moves them to the front of the level.
std::optional<WarmUp> plan_warm_up(Lowering& cx, PlaceId level, const LevelFlow& flow);

} // namespace lw
