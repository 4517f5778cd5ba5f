#include "tests/unit/replay/varied_runs.h"

#include "engine/base/cancel.h"

#include <gmock/gmock.h>

#include <map>
#include <set>

namespace lw {
namespace {

using CellKind = CellState::Kind;
using ReplayAgainstAScan = VariedRunTest;
INSTANTIATE_TEST_SUITE_P(Runs, ReplayAgainstAScan, varied_runs(), testing::PrintToStringParamName());

auto fields_of(const Work::OfGrid& work) {
    return std::tuple(work.stores, work.repeats, work.reads, work.guarded, work.shifted, work.rounded_up,
                      work.live_bytes, work.peak_bytes);
}

std::vector<RoomId> scan_rooms(const Trace& trace, GridId grid, Tick tick) {
    std::vector<RoomId> rooms;
    for (RoomId id{0}; id.index < std::ssize(trace.rooms); id.index++) {
        if (trace[id].grid == grid && trace[id].from <= tick && tick < trace[id].until) {
            rooms.push_back(id);
        }
    }
    return rooms;
}

void count_event(const Trace& trace, EventId id, Work& work) {
    const Trace::Event& event = trace[id];
    for (Work::OfGrid* counts : {&work.all, &work.grids[trace.grid_of(event.cell).index]}) {
        const bool is_guarded = event.tail == Trace::Tail::Guarded;
        (is_guarded ? counts->guarded : counts->stores)++;
        counts->repeats += !is_guarded && event.repeats > 0;
        counts->shifted += event.tail == Trace::Tail::Shifted;
        counts->rounded_up += event.tail == Trace::Tail::RoundedUp;
    }
    for (const Trace::Read& read : trace.reads_of(id)) {
        if (read.cell) {
            work.all.reads++;
            work.grids[trace.grid_of(read.cell).index].reads++;
        }
    }
}

void count_memory(const Trace& trace, Tick tick, Work& work) {
    work.all.live_bytes = 0;
    for (GridId grid{0}; grid.index < std::ssize(trace.grids); grid.index++) {
        Work::OfGrid& counts = work.grids[grid.index];
        counts.live_bytes = 0;
        for (const RoomId room : scan_rooms(trace, grid, tick)) {
            counts.live_bytes += trace[room].home == Trace::Room::Home::Callers ? 0 : trace[room].bytes;
        }
        counts.peak_bytes = std::max(counts.peak_bytes, counts.live_bytes);
        work.all.live_bytes += counts.live_bytes;
    }
    work.all.peak_bytes = std::max(work.all.peak_bytes, work.all.live_bytes);
}

TEST_P(ReplayAgainstAScan, CountsWorkAndMemoryAtEveryTick) {
    Work expected{.grids = std::vector<Work::OfGrid>(trace.grids.size())};
    std::map<StageId, int32_t> stage_stores;
    EventId next{0};
    for (Tick tick = 0; tick <= trace.ticks; tick++) {
        SCOPED_TRACE(tick);
        const EventId first = next;
        std::set<int32_t> threads;
        for (; next.index < std::ssize(trace.events) && trace[next].tick == tick; next.index++) {
            count_event(trace, next, expected);
            threads.insert(trace[next].thread);
            stage_stores[trace[next].stage] += trace[next].tail != Trace::Tail::Guarded;
        }
        count_memory(trace, tick, expected);

        const Work work = replay.work_until(tick);
        ASSERT_EQ(replay.events_in(tick), std::pair(first, next));
        ASSERT_EQ(replay.thread_ticks(tick, tick + 1), std::ssize(threads));
        ASSERT_EQ(fields_of(work.all), fields_of(expected.all));
        for (GridId grid{0}; grid.index < std::ssize(trace.grids); grid.index++) {
            ASSERT_EQ(fields_of(work.grids[grid.index]), fields_of(expected.grids[grid.index]));
            ASSERT_EQ(replay.rooms_of(grid, tick), scan_rooms(trace, grid, tick));
        }
        for (const StageActivity& stage : replay.stages()) {
            ASSERT_EQ(stage.stores_until(tick), stage_stores[stage.stage]);
        }
    }
    EXPECT_EQ(fields_of(replay.all_work().all), fields_of(expected.all));
    EXPECT_EQ(fields_of(replay.work_until(INT32_MAX).all), fields_of(expected.all));
    EXPECT_EQ(replay.work_until(-1).all.stores, 0);
}

TEST_P(ReplayAgainstAScan, ListsTheStoresAndReadersOfEveryCell) {
    std::vector<std::vector<EventId>> stores(trace.cell_count);
    std::vector<std::vector<EventId>> readers(trace.cell_count);
    for (EventId event{0}; event.index < std::ssize(trace.events); event.index++) {
        stores[trace[event].cell.index].push_back(event);
        for (const Trace::Read& read : trace.reads_of(event)) {
            if (read.cell) {
                readers[read.cell.index].push_back(event);
            }
        }
    }
    for (CellId cell{0}; cell.index < trace.cell_count; cell.index++) {
        ASSERT_TRUE(std::ranges::equal(replay.stores_of(cell), stores[cell.index])) << trace.name_of(cell);
        ASSERT_TRUE(std::ranges::equal(replay.readers_of(cell), readers[cell.index])) << trace.name_of(cell);
    }
}

/// Plays the stores into a memory of its own, and looks ahead for reads from it.
CellKind scan_kind(const Replay& replay, CellId cell, Tick tick) {
    const Trace& trace = replay.trace();
    const GridId grid = trace.grid_of(cell);
    if (trace[grid].kind == BufferKind::Input) {
        return CellKind::Given;
    }
    bool is_stored = false;
    std::map<std::pair<RoomId, int32_t>, bool> holds_cell;
    for (const Trace::Event& event : trace.events) {
        if (event.tick <= tick && event.room &&
            (event.cell == cell || holds_cell.contains({event.room, event.offset}))) {
            holds_cell[{event.room, event.offset}] = event.cell == cell;
            is_stored = true;
        }
    }
    if (!is_stored) {
        const std::vector<int32_t> point = trace[grid].point_of(cell);
        const bool has_room = std::ranges::any_of(scan_rooms(trace, grid, tick), [&](RoomId room) {
            return Trace::Grid{.dimensions = trace[room].region, .first = {0}}.cell_at(point).index >= 0;
        });
        return has_room ? CellKind::Allocated : CellKind::NotAllocated;
    }
    if (trace[grid].kind == BufferKind::Output) {
        return CellKind::Live;
    }
    std::erase_if(holds_cell,
                  [&](const auto& place) { return !place.second || trace[place.first.first].until <= tick; });
    for (const EventId reader : replay.readers_of(cell)) {
        for (const Trace::Read& read : trace.reads_of(reader)) {
            if (trace[reader].tick >= tick && read.cell == cell && read.from &&
                holds_cell.contains({trace[read.from].room, trace[read.from].offset})) {
                return CellKind::Live;
            }
        }
    }
    return holds_cell.empty() ? CellKind::Freed : CellKind::Spent;
}

TEST_P(ReplayAgainstAScan, TellsWhatACellIsAtAnyTick) {
    for (CellId cell{0}; cell.index < trace.cell_count; cell.index++) {
        for (Tick tick = trace.ticks - cell.index % 13; tick >= 0; tick -= 13) {
            const CellState state = replay.state_of(cell, tick);
            ASSERT_EQ(state.kind, scan_kind(replay, cell, tick)) << trace.name_of(cell) << " at " << tick;
            const auto is_done = [&](EventId store) { return trace[store].tick <= tick && trace[store].room; };
            ASSERT_EQ(state.stores, std::ranges::count_if(replay.stores_of(cell), is_done));
        }
    }
}

TEST(Replay, FollowsARowThroughASlidingWindow) {
    const auto playback = played::blurred(played::sliding);
    const Replay& replay = *playback->replay;
    const Trace& trace = replay.trace();
    const Tick tick = trace[replay.stores_of(played::cell(trace, "blur_y", {5, 4}))[0]].tick;
    EXPECT_EQ(tick, 93);

    std::vector<CellKind> column;
    column.reserve(8);
    for (int32_t y = 0; y < 8; y++) {
        column.push_back(replay.state_of(played::cell(trace, "blur_x", {5, y}), tick).kind);
    }
    EXPECT_THAT(column, testing::ElementsAre(CellKind::Freed, CellKind::Freed, CellKind::Freed, CellKind::Spent,
                                             CellKind::Live, CellKind::Live, CellKind::Live, CellKind::Allocated));
    const GridId blur_x = played::grid(trace, "blur_x");
    EXPECT_EQ(replay.work_until(tick).grids[blur_x.index].live_bytes, 4 * 8 * 2);
    EXPECT_EQ(replay.bytes_at_root(blur_x), 10 * 8 * 2);
}

TEST(Replay, LeavesTailsOutOfTheSizeAtRoot) {
    for (const std::string tail : {"RoundUp", "GuardWithIf"}) {
        const auto playback =
            played::blurred("blur_x.compute_at(blur_y, y).split(x, xo, xi, 4, TailStrategy::" + tail + ");", 10, 8);
        EXPECT_EQ(playback->replay->bytes_at_root(played::grid(playback->replay->trace(), "blur_x")), 10 * 10 * 2)
            << tail;
    }
}

TEST(Replay, CountsRightAcrossManyCheckpoints) {
    const auto playback = played::blurred(played::by_rows, 64, 64);
    // A row of blur_y takes three of blur_x, of which all but one were computed before.
    for (const int32_t rows : {1, 2, 17, 40, 64}) {
        const Work work = playback->replay->work_until(rows * 4 * 64 - 1);
        EXPECT_EQ(work.all.stores, rows * 4 * 64);
        EXPECT_EQ(work.all.reads, rows * 4 * 64 * 3);
        EXPECT_EQ(work.all.repeats, (rows - 1) * 2 * 64);
    }
}

TEST(Replay, TakesARunWithNoEvents) {
    const Replay replay{Trace{}};
    EXPECT_EQ(replay.events_in(0), std::pair(EventId{0}, EventId{0}));
    EXPECT_EQ(replay.all_work().all.stores, 0);
    EXPECT_TRUE(replay.loops().empty());
}

TEST(Replay, CanBeCancelled) {
    std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(Replay(played::blurred("")->replay->trace(), stop.get_token()), Cancelled);
}

} // namespace
} // namespace lw
