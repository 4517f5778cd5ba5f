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
    /// How often it has been stored so far, and how many of those were repeats. A guarded event is no store.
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

/// When one stage stores.
struct StageActivity {
    StageId stage;
    /// The first that it stores.
    GridId grid;
    /// Those in which it has an event, each once, and how many stores it has made by the end of each.
    std::vector<Tick> ticks;
    std::vector<int32_t> stores;

    int32_t stores_until(Tick tick) const;
};

/// All the turns of one loop.
struct LoopActivity {
    PlaceId loop;
    /// The loop round it, and how many there are round it.
    PlaceId parent;
    int depth = 0;
    int32_t most_trips = 0;
    /// By their first ticks.
    std::vector<TurnId> turns;
    /// Those that begin a turn of it, in ascending order.
    std::vector<int32_t> threads;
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
    /// That of the whole run.
    const Work& all_work() const;
    /// The size of a room for all the points of a grid that are needed, as it would have at the root.
    int64_t bytes_at_root(GridId grid) const;

    /// In the order of their grids.
    std::span<const StageActivity> stages() const;
    /// Each stands before those inside it, and after those that run before it.
    std::span<const LoopActivity> loops() const;
    /// Null if it has no turn.
    const LoopActivity* activity_of(PlaceId loop) const;
    /// The sum, over the ticks [from, until), of the threads that store in each.
    int64_t thread_ticks(Tick from, Tick until) const;
    /// The most that store in one tick.
    int32_t most_threads() const;
    /// The ticks of the moments of one kind, in order.
    std::span<const Tick> ticks_of(Trace::Moment::Kind kind) const;

private:
    struct Index;

    Trace trace_;
    std::shared_ptr<const Index> index_;
};

} // namespace lw
