#pragma once

#include "engine/analysis/playback/trace.h"

#include <memory>
#include <stop_token>

namespace lw {

/// What a cell is in one tick.
struct CellState {
    enum class Kind : uint8_t {
        NotAllocated,
        /// A room is there for it, and holds nothing yet.
        Allocated,
        /// Of an input or a constant.
        Given,
        /// In memory, and still to be read, or part of an output.
        Live,
        /// In memory, and never read again.
        Spent,
        /// Computed once, but its room was freed or its element written for another point.
        Freed,
    };

    Kind kind = Kind::NotAllocated;
    /// Its latest store up to and in this tick, a guarded one only if it has no other.
    EventId latest;
    /// How often it has been stored so far, and how many of those were repeats.
    int32_t stores = 0;
    int32_t repeats = 0;
};

/// What has been done up to and in one tick.
struct Work {
    struct OfGrid {
        int64_t stores = 0;
        int64_t repeats = 0;
        /// How often a point of it was read.
        int64_t reads = 0;
        int64_t guarded = 0;
        int64_t shifted = 0;
        int64_t rounded_up = 0;
        /// In its rooms now, and the most so far. The caller's count as none.
        int64_t live_bytes = 0;
        int64_t peak_bytes = 0;
    };

    std::vector<OfGrid> grids;
    /// The sums over all grids, but for the peak, which is that of the sum.
    OfGrid all;
};

/// Answers questions about any tick of a trace, at a cost that does not grow with how far into the trace it is. It
/// never changes, so any thread may ask.
class Replay {
public:
    /// Throws Cancelled.
    explicit Replay(Trace trace, const std::stop_token& stop = {});

    const Trace& trace() const { return trace_; }

    /// The events of one tick are [first, second).
    std::pair<EventId, EventId> events_in(Tick tick) const;
    CellState state_of(CellId cell, Tick tick) const;
    /// In the order of time, guarded ones too.
    std::span<const EventId> stores_of(CellId cell) const;
    /// The events that read it, in the order of time.
    std::span<const EventId> readers_of(CellId cell) const;
    /// Those of a grid that exist in a tick.
    std::vector<RoomId> rooms_of(GridId grid, Tick tick) const;
    Work work_until(Tick tick) const;

private:
    struct Index;

    Trace trace_;
    std::shared_ptr<const Index> index_;
};

} // namespace lw
