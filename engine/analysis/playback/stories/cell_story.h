#pragma once

#include "engine/analysis/playback/cache_model.h"
#include "engine/analysis/playback/replay.h"

namespace lw {

/// A cell as it is in one tick, with its past and its future. `story_of_store` and `loop_position` say more of each
/// event that it names.
struct CellStory {
    /// A long list is cut down to the events round the tick.
    struct Excerpt {
        std::span<const EventId> events;
        /// How many of the whole list stand before these, how many have happened, and how many there are.
        int32_t skipped = 0;
        int32_t done = 0;
        int32_t count = 0;
    };

    CellId cell;
    GridId grid;
    CellState state;
    /// The latest, even if it is no longer in memory.
    std::optional<Scalar> value;
    /// With the guarded ones.
    Excerpt stores;
    Excerpt readers;
    /// As it is at the end of the run.
    CellState at_end;
    /// The store that is told in full: the latest, or else the first to come. It says in which room the cell lies.
    EventId telling;
};

/// The excerpts point into the replay.
CellStory story_of_cell(const Replay& replay, CellId cell, Tick tick, int32_t longest_excerpt = 12);

/// The reuse distance with which an event reads a cell.
int32_t distance_of_read(const Trace& trace, const ReuseDistances& distances, EventId reader, CellId cell);
/// Of all its stores and reads in the whole run. The cost grows with their number.
Misses misses_of_cell(const Replay& replay, const ReuseDistances& distances, int32_t lines, CellId cell);

} // namespace lw
