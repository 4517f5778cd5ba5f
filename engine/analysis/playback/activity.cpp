#include "engine/analysis/playback/activity.h"

#include <algorithm>
#include <map>

namespace lw {
namespace {

/// For each turn, the thread of its first event.
std::vector<int32_t> opening_threads(const Trace& trace) {
    std::vector<int32_t> threads(trace.turns.size(), -1);
    for (const Trace::Event& event : trace.events) {
        for (TurnId turn = event.turn; turn && threads[turn.index] < 0; turn = trace[turn].parent) {
            threads[turn.index] = event.thread;
        }
    }
    return threads;
}

void add_loops_inside(PlaceId parent, int depth, std::vector<LoopActivity>& found, std::vector<LoopActivity>& nested) {
    for (LoopActivity& loop : found) {
        if (loop.parent == parent) {
            const PlaceId place = loop.loop;
            loop.depth = depth;
            nested.push_back(std::move(loop));
            add_loops_inside(place, depth + 1, found, nested);
        }
    }
}

} // namespace

int32_t StageActivity::stores_until(Tick tick) const {
    const auto count = std::ranges::upper_bound(ticks, tick) - ticks.begin();
    return count == 0 ? 0 : stores[count - 1];
}

std::vector<StageActivity> stage_activities(const Trace& trace) {
    std::vector<StageActivity> stages;
    std::map<StageId, size_t> numbers;
    for (const Trace::Event& event : trace.events) {
        const auto [number, is_new] = numbers.try_emplace(event.stage, stages.size());
        if (is_new) {
            stages.push_back({.stage = event.stage, .grid = trace.grid_of(event.cell)});
        }
        StageActivity& stage = stages[number->second];
        if (is_new || stage.ticks.back() != event.tick) {
            stage.ticks.push_back(event.tick);
            stage.stores.push_back(is_new ? 0 : stage.stores.back());
        }
        stage.stores.back() += event.tail != Trace::Tail::Guarded;
    }
    std::ranges::stable_sort(stages, {}, &StageActivity::grid);
    return stages;
}

std::vector<LoopActivity> loop_activities(const Trace& trace) {
    const std::vector<int32_t> threads = opening_threads(trace);
    std::vector<LoopActivity> found;
    std::map<PlaceId, size_t> numbers;
    for (TurnId id{0}; id.index < std::ssize(trace.turns); id.index++) {
        const Trace::Turn& turn = trace[id];
        const auto [number, is_new] = numbers.try_emplace(turn.loop, found.size());
        if (is_new) {
            found.push_back({.loop = turn.loop, .parent = turn.parent ? trace[turn.parent].loop : PlaceId()});
        }
        LoopActivity& loop = found[number->second];
        loop.most_trips = std::max(loop.most_trips, turn.trips);
        loop.turns.push_back(id);
        if (loop.threads.empty() || loop.threads.back() != threads[id.index]) {
            loop.threads.push_back(threads[id.index]);
        }
    }

    const auto first_tick = [&](TurnId turn) { return trace[turn].first; };
    for (LoopActivity& loop : found) {
        if (!std::ranges::is_sorted(loop.turns, {}, first_tick)) {
            std::ranges::stable_sort(loop.turns, {}, first_tick);
        }
        std::ranges::sort(loop.threads);
        loop.threads.erase(std::ranges::unique(loop.threads).begin(), loop.threads.end());
    }
    std::vector<LoopActivity> nested;
    add_loops_inside({}, 0, found, nested);
    return nested;
}

} // namespace lw
