#include "engine/analysis/playback/stories/stepping.h"

#include <algorithm>
#include <ranges>

namespace lw {
namespace {

/// Whether a step stops where this turn begins.
bool is_followed_turn(const Replay& replay, const LoopActivity& loop, TurnId turn, int32_t thread) {
    const Trace& trace = replay.trace();
    const EventId followed = followed_store(replay, trace[turn].first, thread);
    // A thread may begin no turn of the loop: its async producer is always there first, or alone has the loop.
    if (!followed || !std::ranges::binary_search(loop.threads, trace[followed].thread)) {
        return true;
    }
    TurnId around = trace[followed].turn;
    while (around && around != turn) {
        around = trace[around].parent;
    }
    return around == turn;
}

/// The first and last ticks of what `step_by_enclosing_turn` steps out of.
std::pair<Tick, Tick> enclosing_ticks(const Replay& replay, Tick tick, int32_t thread) {
    const Trace& trace = replay.trace();
    const EventId followed = followed_store(replay, tick, thread);
    if (!followed || !trace[followed].turn) {
        return {tick, tick};
    }
    const Trace::Turn* turn = &trace[trace[followed].turn];
    while (turn->first == turn->last && turn->parent) {
        turn = &trace[turn->parent];
    }
    if (turn->first < turn->last) {
        return {turn->first, turn->last};
    }
    // Every turn round it is a single store, so the whole of the outermost loop is the row.
    const std::vector<TurnId>& turns = replay.activity_of(turn->loop)->turns;
    return {trace[turns.front()].first, trace[turns.back()].last};
}

} // namespace

std::vector<LoopPosition> loop_position(const Trace& trace, EventId event) {
    std::vector<LoopPosition> loops;
    for (TurnId id = event ? trace[event].turn : TurnId(); id; id = trace[id].parent) {
        const Trace::Turn& turn = trace[id];
        loops.push_back({turn.loop, id, turn.value, turn.number, turn.trips});
    }
    std::ranges::reverse(loops);
    return loops;
}

EventId followed_store(const Replay& replay, Tick tick, int32_t thread) {
    const Trace& trace = replay.trace();
    const auto [first, end] = replay.events_in(tick);
    if (first == end || thread < 0 || thread >= std::ssize(trace.threads)) {
        return first == end ? EventId() : first;
    }
    const Trace::Thread& wanted = trace.threads[thread];
    EventId twin;
    for (EventId event = first; event < end; event.index++) {
        if (trace[event].thread == thread) {
            return event;
        }
        const Trace::Thread& other = trace.threads[trace[event].thread];
        if (!twin && other.kind == wanted.kind && other.number == wanted.number) {
            twin = event;
        }
    }
    return twin ? twin : first;
}

Tick step_by_turn(const Replay& replay, Tick tick, PlaceId place, int32_t thread, StepWay way) {
    const Trace& trace = replay.trace();
    const Tick limit = way == StepWay::Forward ? trace.ticks : 0;
    const LoopActivity* loop = replay.activity_of(place);
    if (!loop) {
        return limit;
    }
    const auto first_tick = [&](TurnId turn) { return trace[turn].first; };
    const auto first_stop = [&](const auto& turns) {
        const auto found =
            std::ranges::find_if(turns, [&](TurnId turn) { return is_followed_turn(replay, *loop, turn, thread); });
        return found != turns.end() ? first_tick(*found) : limit;
    };
    const auto now = std::ranges::equal_range(loop->turns, tick, {}, first_tick);
    return way == StepWay::Forward ? first_stop(std::span(now.end(), loop->turns.end()))
                                   : first_stop(std::span(loop->turns.begin(), now.begin()) | std::views::reverse);
}

Tick step_by_enclosing_turn(const Replay& replay, Tick tick, int32_t thread, StepWay way) {
    const Tick end = replay.trace().ticks;
    if (way == StepWay::Forward) {
        return tick >= end ? end : enclosing_ticks(replay, tick, thread).second + 1;
    }
    tick = std::min(tick, end);
    return tick <= 0 ? 0 : enclosing_ticks(replay, tick - 1, thread).first;
}

CellId same_cell(const Trace& from, CellId cell, const Trace& to) {
    const Trace::Grid& old_grid = from[from.grid_of(cell)];
    const auto grid = std::ranges::find(to.grids, old_grid.name, &Trace::Grid::name);
    if (grid == to.grids.end() || grid->dimensions.size() != old_grid.dimensions.size()) {
        return {};
    }
    return grid->cell_at(old_grid.point_of(cell));
}

Tick same_moment(const Replay& from, Tick tick, int32_t thread, const Replay& to) {
    const Trace& old_trace = from.trace();
    if (tick <= 0 || tick >= old_trace.ticks) {
        return tick <= 0 ? 0 : to.trace().ticks;
    }
    if (const EventId event = followed_store(from, tick, thread)) {
        const std::span<const EventId> old_stores = from.stores_of(old_trace[event].cell);
        const CellId cell = same_cell(old_trace, old_trace[event].cell, to.trace());
        if (cell && !to.stores_of(cell).empty()) {
            const size_t number = std::ranges::lower_bound(old_stores, event) - old_stores.begin();
            const std::span<const EventId> stores = to.stores_of(cell);
            return to.trace()[stores[std::min(number, stores.size() - 1)]].tick;
        }
    }
    return static_cast<Tick>(int64_t{tick} * to.trace().ticks / old_trace.ticks);
}

} // namespace lw
