#pragma once

#include "views/playback/picture/layout/plane.h"

#include <QRect>
#include <QString>

#include <limits>
#include <map>
#include <memory>

namespace lw {
struct Playback;
}

namespace lw::board {

/// What is true of a grid for the whole run.
struct GridFacts {
    Plane plane;
    QString name;
    /// "u16 8×10"
    QString shape;
    /// Clauses with commas between them, the most telling first.
    QString remark;

    /// Of its finite values.
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -std::numeric_limits<double>::infinity();
    bool has_fractions = false;

    /// The dimension along which a window slides or the storage is folded, or -1.
    int window = -1;
    /// The most slots that a ring has along it, or 0.
    int slot_count = 0;
    /// The spots that were asked for, if tails reach beyond them.
    QRect asked;
    /// Those in which it is stored, in order.
    std::vector<Tick> ticks;
    /// If it is sliced: the slice of the first store in each of those ticks.
    std::vector<CellId> slices;
};

/// One block of one launch.
struct BlockFacts {
    int32_t number = 0;
    /// The spots that it stores.
    std::map<GridId, QRect> spots;
};

/// What the picture needs to know of a whole run, so that nothing in it moves from tick to tick.
struct RunFacts {
    /// Which marks the run has a use for.
    struct Uses {
        bool reads = false, earlier = false, allocations = false, rooms = false, spent = false, freed = false;
        bool repeats = false, guards = false, shifts = false, rounding = false;
    };

    std::shared_ptr<const Playback> playback;
    std::vector<GridFacts> grids;
    Uses uses;
    /// The most points that one store of one lane reads.
    int most_reads = 0;
    /// Those that store, by their numbers.
    std::map<int32_t, Trace::Thread::Kind> cpu_threads;
    std::vector<BlockFacts> blocks;
    /// For each thread of the trace, an index into `blocks`, or -1.
    std::vector<int32_t> block_of;
    /// For each cell, the stores that overwrote another thread's update without having read it.
    std::map<CellId, std::vector<EventId>> lost_updates;
    /// The factors that are scaled down: "x 256 → 4, y 32 → 4".
    QString scaling;

    const GridFacts& operator[](GridId grid) const { return grids[grid.index]; }
};

/// It takes one pass over the events.
RunFacts facts_of(std::shared_ptr<const Playback> playback);

} // namespace lw::board
