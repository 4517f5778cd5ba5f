#include "engine/analysis/playback/replay.h"

#include "engine/analysis/playback/activity.h"
#include "engine/analysis/playback/cell_index.h"
#include "engine/analysis/playback/room_index.h"
#include "engine/base/cancel.h"

#include <algorithm>
#include <map>
#include <utility>

namespace lw {
namespace {

bool is_given_grid(const Trace::Grid& grid) {
    return grid.kind == BufferKind::Input || grid.kind == BufferKind::Constant;
}

/// Unlike `point_of`, it allocates nothing, which counts when every cell of a picture asks.
bool room_is_for(const Trace::Room& room, const Trace::Grid& grid, CellId cell) {
    int32_t rest = cell.index - grid.first.index;
    for (size_t d = 0; d < std::min(grid.dimensions.size(), room.region.size()); d++) {
        const int32_t place = grid.dimensions[d].min + rest % grid.dimensions[d].extent - room.region[d].min;
        if (place < 0 || place >= room.region[d].extent) {
            return false;
        }
        rest /= grid.dimensions[d].extent;
    }
    return true;
}

void add_event_work(const Trace& trace, EventId id, std::vector<Work::OfGrid>& grids) {
    const Trace::Event& event = trace[id];
    Work::OfGrid& own = grids[trace.grid_of(event.cell).index];
    if (event.tail == Trace::Tail::Guarded) {
        own.guarded++;
        return;
    }
    own.stores++;
    own.repeats += event.repeats > 0;
    own.shifted += event.tail == Trace::Tail::Shifted;
    own.rounded_up += event.tail == Trace::Tail::RoundedUp;
    for (const Trace::Read& read : trace.reads_of(id)) {
        if (read.cell) {
            grids[trace.grid_of(read.cell).index].reads++;
        }
    }
}

/// How many points there are in the box round the cells of a grid that were stored because they were asked for.
int64_t needed_points(const Trace& trace, const CellIndex& cells, const Trace::Grid& grid) {
    const auto was_asked_for = [&](EventId event) {
        return trace[event].tail == Trace::Tail::None || trace[event].tail == Trace::Tail::Shifted;
    };
    std::vector<std::pair<int32_t, int32_t>> box(grid.dimensions.size(), {INT32_MAX, -1});
    for (int32_t at = 0; at < grid.cell_count; at++) {
        if (std::ranges::none_of(cells.stores_of({grid.first.index + at}), was_asked_for)) {
            continue;
        }
        int32_t rest = at;
        for (size_t d = 0; d < box.size(); d++) {
            const int32_t place = rest % grid.dimensions[d].extent;
            box[d] = {std::min(box[d].first, place), std::max(box[d].second, place)};
            rest /= grid.dimensions[d].extent;
        }
    }
    int64_t points = 1;
    for (const auto& [low, high] : box) {
        points *= high < low ? 0 : high - low + 1;
    }
    return points;
}

} // namespace

struct Replay::Index {
    /// The work of the events before `end`.
    struct Checkpoint {
        EventId end;
        std::vector<Work::OfGrid> grids;
    };

    Index(const Trace& trace, const std::stop_token& stop) : cells(trace, stop) {
        add_ticks(trace);
        add_rooms(trace);
        add_checkpoints(trace, stop);
        stages = stage_activities(trace);
        throw_if_stopped(stop);
        loops = loop_activities(trace);
        for (const Trace::Grid& grid : trace.grids) {
            bytes_at_root.push_back(needed_points(trace, cells, grid) * grid.type.bytes());
        }
        for (const Trace::Moment& moment : trace.moments) {
            moments[moment.kind].push_back(moment.tick);
        }
    }

    void add_ticks(const Trace& trace) {
        std::vector<Tick> seen_in(trace.threads.size() + 1, -1);
        EventId next{0};
        int32_t sum = 0;
        for (Tick tick = 0; tick <= trace.ticks; tick++) {
            first_events.push_back(next);
            thread_ticks_before.push_back(sum);
            for (; next.index < std::ssize(trace.events) && trace[next].tick == tick; next.index++) {
                sum += std::exchange(seen_in[trace[next].thread], tick) != tick;
            }
            most_threads = std::max(most_threads, sum - thread_ticks_before.back());
        }
    }

    void add_rooms(const Trace& trace) {
        std::vector<std::vector<RoomId>> lists(trace.grids.size() + 1);
        for (RoomId room{0}; room.index < std::ssize(trace.rooms); room.index++) {
            lists[trace[room].grid.index].push_back(room);
            lists.back().push_back(room);
        }
        for (std::vector<RoomId>& list : lists) {
            rooms.emplace_back(trace, std::move(list));
        }
    }

    void add_checkpoints(const Trace& trace, const std::stop_token& stop) {
        // Far enough apart that they take less memory than the accesses between them.
        const size_t accesses_apart = std::max<size_t>(1024, 32 * trace.grids.size());
        std::vector<Work::OfGrid> grids(trace.grids.size());
        checkpoints.push_back({EventId{0}, grids});
        size_t accesses = 0;
        for (EventId event{0}; event.index < std::ssize(trace.events); event.index++) {
            if (accesses >= accesses_apart) {
                throw_if_stopped(stop);
                checkpoints.push_back({event, grids});
                accesses = 0;
            }
            add_event_work(trace, event, grids);
            accesses += 1 + trace.reads_of(event).size();
        }
    }

    /// The place of a tick in the two lists below.
    size_t place_of(int64_t tick) const { return std::clamp<int64_t>(tick, 0, std::ssize(first_events) - 1); }

    /// For each tick, and for the end.
    std::vector<EventId> first_events;
    std::vector<int32_t> thread_ticks_before;
    int32_t most_threads = 0;
    CellIndex cells;
    /// For each grid, and then one for all.
    std::vector<RoomIndex> rooms;
    std::vector<Checkpoint> checkpoints;
    Work all_work;
    std::vector<int64_t> bytes_at_root;
    std::vector<StageActivity> stages;
    std::vector<LoopActivity> loops;
    std::map<Trace::Moment::Kind, std::vector<Tick>> moments;
};

Replay::Replay(Trace trace, const std::stop_token& stop) : trace_(std::move(trace)) {
    const auto index = std::make_shared<Index>(trace_, stop);
    index_ = index;
    index->all_work = work_until(trace_.ticks);
}

std::pair<EventId, EventId> Replay::events_in(Tick tick) const {
    return {index_->first_events[index_->place_of(tick)], index_->first_events[index_->place_of(int64_t{tick} + 1)]};
}

CellState Replay::state_of(CellId cell, Tick tick) const {
    using Kind = CellState::Kind;
    tick = std::min(tick, trace_.ticks);
    const GridId id = trace_.grid_of(cell);
    const Trace::Grid& grid = trace_[id];
    if (is_given_grid(grid)) {
        return {.kind = Kind::Given};
    }

    const CellIndex::Past past = index_->cells.past_of(cell, events_in(tick).second);
    CellState state{.latest = past.latest, .stores = past.stores, .repeats = past.repeats};
    if (past.stores == 0) {
        const auto is_for_cell = [&](RoomId room) { return room_is_for(trace_[room], grid, cell); };
        state.kind = index_->rooms[id.index].any_at(tick, is_for_cell) ? Kind::Allocated : Kind::NotAllocated;
    } else if (grid.kind == BufferKind::Output || tick <= past.needed) {
        state.kind = Kind::Live;
    } else {
        state.kind = tick < past.lost ? Kind::Spent : Kind::Freed;
    }
    return state;
}

std::span<const EventId> Replay::stores_of(CellId cell) const {
    return index_->cells.stores_of(cell);
}

std::span<const EventId> Replay::readers_of(CellId cell) const {
    return index_->cells.readers_of(cell);
}

std::vector<RoomId> Replay::rooms_of(GridId grid, Tick tick) const {
    std::vector<RoomId> rooms;
    index_->rooms[grid.index].any_at(std::min(tick, trace_.ticks), [&](RoomId room) {
        rooms.push_back(room);
        return false;
    });
    return rooms;
}

Work Replay::work_until(Tick tick) const {
    tick = std::min(tick, trace_.ticks);
    const EventId end = events_in(tick).second;
    const Index::Checkpoint& start =
        std::ranges::upper_bound(index_->checkpoints, end, {}, &Index::Checkpoint::end)[-1];
    Work work{.grids = start.grids};
    for (EventId event = start.end; event < end; event.index++) {
        add_event_work(trace_, event, work.grids);
    }

    for (size_t at = 0; at < index_->rooms.size(); at++) {
        const RoomIndex::Level level = index_->rooms[at].level_at(tick);
        Work::OfGrid& counts = at < work.grids.size() ? work.grids[at] : work.all;
        counts.live_bytes = level.live_bytes;
        counts.peak_bytes = level.peak_bytes;
    }
    for (const Work::OfGrid& grid : work.grids) {
        work.all.stores += grid.stores;
        work.all.repeats += grid.repeats;
        work.all.reads += grid.reads;
        work.all.guarded += grid.guarded;
        work.all.shifted += grid.shifted;
        work.all.rounded_up += grid.rounded_up;
    }
    return work;
}

const Work& Replay::all_work() const {
    return index_->all_work;
}

int64_t Replay::bytes_at_root(GridId grid) const {
    return index_->bytes_at_root[grid.index];
}

std::span<const StageActivity> Replay::stages() const {
    return index_->stages;
}

std::span<const LoopActivity> Replay::loops() const {
    return index_->loops;
}

const LoopActivity* Replay::activity_of(PlaceId loop) const {
    const auto found = std::ranges::find(index_->loops, loop, &LoopActivity::loop);
    return found != index_->loops.end() ? &*found : nullptr;
}

int64_t Replay::thread_ticks(Tick from, Tick until) const {
    return index_->thread_ticks_before[index_->place_of(until)] - index_->thread_ticks_before[index_->place_of(from)];
}

int32_t Replay::most_threads() const {
    return index_->most_threads;
}

std::span<const Tick> Replay::ticks_of(Trace::Moment::Kind kind) const {
    const auto found = index_->moments.find(kind);
    return found != index_->moments.end() ? std::span(found->second) : std::span<const Tick>();
}

} // namespace lw
