#pragma once

#include "engine/lower/bounds/slide.h"
#include "engine/lower/bounds/warm_up.h"

namespace lw {

/// What the Funcs that are computed at one level must cover.
struct LevelRegions {
    /// The lets that name the regions, and the checks of `bound`.
    std::vector<StmtId> statements;
    /// For each Production of the level, the region of each of its stages.
    std::unordered_map<PlaceId, std::vector<Box>> stages;
    /// The productions that are members of it run first, in its loop.
    std::optional<WarmUp> warm_up;
};

/// Works back from what is asked of a level, through every consumer inside it. At the root the outputs are asked for;
/// elsewhere, the domain of each Point in the level's nest.
///
/// As in Halide, a producer covers what its consumer is asked for, not what the consumer's tails add to that. Those
/// points read storage that is allocated but was never computed, and nothing uses them.
LevelRegions infer_regions(Lowering& cx, PlaceId level, const std::map<PlaceId, Box>& domains,
                           const std::vector<Guard>& guards);

} // namespace lw
