#include "views/playback/picture/marks/sight.h"

#include "engine/analysis/playback/stories/store_story.h"
#include "engine/live/playback/playback.h"
#include "views/common/style/theme.h"
#include "views/playback/picture/marks/colours.h"

#include <algorithm>

namespace lw::board {

Sight::Sight(const PlayState& play, int index, const RunFacts& run, const RunnerLayout& places, Detail words,
             std::span<const QColor> hues, const ReuseFacts* reuses)
    : state(play), runner(index), facts(run), replay(*run.playback->replay), trace(replay.trace()), layout(places),
      detail(words), colours(hues), reuse(reuses), tick(std::clamp(play.tick, 0, trace.ticks)),
      followed(play.followed(index)) {
    for (const Trace::Moment& moment : std::ranges::equal_range(trace.moments, tick, {}, &Trace::Moment::tick)) {
        if (moment.kind != Trace::Moment::Kind::Production) {
            moments.push_back(moment);
        }
    }
    find_stores();
    find_reads();
    if (state.overlay == Overlay::State) {
        find_earlier();
    }
    slices.reserve(trace.grids.size());
    for (GridId grid{0}; grid.index < std::ssize(trace.grids); ++grid.index) {
        slices.push_back(facts[grid].plane.sliced().empty() || trace[grid].cell_count == 0
                             ? trace[grid].first
                             : with_pins(grid, facts[grid].plane.slice_of(followed_slice(grid))));
    }
}

void Sight::find_stores() {
    if (tick >= trace.ticks) {
        return;
    }
    const auto [first, end] = replay.events_in(tick);
    for (EventId id = first; id < end; ++id.index) {
        const Trace::Event& event = trace[id];
        const GridId grid = trace.grid_of(event.cell);
        if (stores.empty() || stores.back().thread != event.thread || stores.back().grid != grid) {
            stores.push_back({id, 0, event.thread, grid, followed && trace[followed].thread == event.thread});
        }
        stores.back().lanes++;
    }
}

void Sight::find_reads() {
    constexpr size_t most_stores = 8;
    const auto for_reads = [&](const StoreNow& store, const auto& visit) {
        for (int32_t lane = 0; lane < store.lanes; ++lane) {
            std::ranges::for_each(trace.reads_of({store.first.index + lane}), visit);
        }
    };
    for (const StoreNow& store : stores) {
        if (store.is_followed) {
            for_reads(store, [&](const Trace::Read& read) {
                if (read.cell && being_read.try_emplace(read.cell, store.thread).second) {
                    reads.push_back(read);
                }
            });
        }
    }
    for (const StoreNow& store : stores) {
        if (stores.size() <= most_stores && facts.block_of[store.thread] < 0) {
            for_reads(store, [&](const Trace::Read& read) { being_read.try_emplace(read.cell, store.thread); });
        }
    }
}

void Sight::find_earlier() {
    const auto store = std::ranges::find(stores, true, &StoreNow::is_followed);
    if (store == stores.end()) {
        return;
    }
    // A footprint is shown whole or not at all.
    const EarlierReads found = earlier_reads(trace, store->first, {store->first.index + store->lanes});
    if (found.is_complete) {
        std::ranges::copy_if(found.cells, std::inserter(earlier, earlier.end()), [&](CellId cell) {
            return !being_read.contains(cell) || !facts[store->grid].plane.holds(cell);
        });
    }
}

/// Some cell of the slice that was stored or read last.
CellId Sight::followed_slice(GridId grid) const {
    const GridFacts& of_grid = facts[grid];
    const auto holds = [&](CellId cell) { return of_grid.plane.holds(cell); };
    if (followed && holds(trace[followed].cell)) {
        return trace[followed].cell;
    }
    if (const auto read = std::ranges::find_if(reads, holds, &Trace::Read::cell); read != reads.end()) {
        return read->cell;
    }
    constexpr int32_t furthest_back = 2048;
    const int32_t now = tick < trace.ticks ? replay.events_in(tick).second.index : int32_t(trace.events.size());
    for (EventId id{now - 1}; id.index >= std::max(0, now - furthest_back); --id.index) {
        if (holds(trace[id].cell)) {
            return trace[id].cell;
        }
        const auto its_reads = trace.reads_of(id);
        if (const auto read = std::ranges::find_if(its_reads, holds, &Trace::Read::cell); read != its_reads.end()) {
            return read->cell;
        }
    }
    const auto stored = std::ranges::upper_bound(of_grid.ticks, tick) - of_grid.ticks.begin();
    return of_grid.slices.empty() ? trace[grid].first : of_grid.slices[std::max<ptrdiff_t>(stored - 1, 0)];
}

CellId Sight::with_pins(GridId grid, CellId slice) const {
    const Trace::Grid& of_trace = trace[grid];
    std::vector<int32_t> point = of_trace.point_of(slice);
    for (const int dimension : facts[grid].plane.sliced()) {
        if (const auto pin = state.slices.find({of_trace.name, dimension}); pin != state.slices.end()) {
            const Trace::Dimension& axis = of_trace.dimensions[dimension];
            point[dimension] = std::clamp(pin->second, axis.min, axis.min + axis.extent - 1);
        }
    }
    return of_trace.cell_at(point);
}

std::optional<QPoint> Sight::spot_of(CellId cell, GridId grid) const {
    const Plane& plane = facts[grid].plane;
    return plane.slice_of(cell) == slices[grid.index] ? std::optional(plane.spot_of(cell)) : std::nullopt;
}

bool Sight::is_one_of_many(int32_t thread) const {
    return facts.block_of[thread] >= 0 || facts.cpu_threads.size() > 1;
}

QColor Sight::colour_of_thread(int32_t thread) const {
    return worker_colour(facts.block_of[thread] >= 0 ? trace.threads[thread].block : trace.threads[thread].number);
}

QString Sight::name_of_thread(int32_t thread) const {
    return (facts.block_of[thread] >= 0 ? "t" : "T") + QString::number(trace.threads[thread].number);
}

RoomId Sight::current_room(GridId grid) const {
    const std::vector<RoomId> rooms = replay.rooms_of(grid, tick);
    const auto own = std::ranges::find_if(
        rooms, [&](RoomId room) { return followed && trace[room].thread == trace[followed].thread; });
    return own != rooms.end() ? *own : rooms.empty() ? RoomId() : rooms.front();
}

QRect Sight::spots_of(const Trace::Room& room) const {
    const Trace::Grid& grid = trace[room.grid];
    const Plane& plane = facts[room.grid].plane;
    const QRect all(0, 0, plane.columns(), plane.rows());
    if (room.region.size() != grid.dimensions.size() || grid.cell_count == 0) {
        return all;
    }
    const std::vector<int32_t> slice = grid.point_of(slices[room.grid.index]);
    for (const int i : plane.sliced()) {
        if (slice[i] < room.region[i].min || slice[i] - room.region[i].min >= room.region[i].extent) {
            return {};
        }
    }
    const auto range = [&](int i) {
        return i < 0 ? std::pair(0, 1) : std::pair(room.region[i].min - grid.dimensions[i].min, room.region[i].extent);
    };
    const auto [column, columns] = range(plane.across());
    const auto [row, rows] = range(plane.down());
    if (plane.wraps()) {
        const int first_row = column / plane.columns();
        const int last_row = (column + columns - 1) / plane.columns();
        return all & (first_row == last_row ? QRect(column % plane.columns(), first_row, columns, 1)
                                            : QRect(0, first_row, plane.columns(), last_row - first_row + 1));
    }
    return all & QRect(column, row, columns, rows);
}

EventId Sight::held_in(RoomId room, CellId cell) const {
    const std::span<const EventId> all = replay.stores_of(cell);
    auto store = std::ranges::upper_bound(all, tick, {}, [&](EventId id) { return trace[id].tick; });
    while (store != all.begin() && trace[*std::prev(store)].tick >= trace[room].from) {
        --store;
        if (trace[*store].room == room) {
            return trace[*store].lost > tick ? *store : EventId();
        }
    }
    return {};
}

} // namespace lw::board
