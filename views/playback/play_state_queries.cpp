#include "views/playback/play_state_queries.h"

#include "engine/analysis/playback/stories/stepping.h"
#include "engine/live/playback/playback.h"
#include "views/common/text/format.h"
#include "views/playback/run_names.h"

#include <algorithm>

namespace lw {
namespace {

bool has_slice(const PlayState& state, const std::string& name, int dimension, int32_t coordinate) {
    return std::ranges::any_of(state.runners, [&](const Runner& runner) {
        const std::vector<Trace::Grid>& grids = runner.playback->replay->trace().grids;
        const auto grid = std::ranges::find(grids, name, &Trace::Grid::name);
        if (grid == grids.end() || dimension >= std::ssize(grid->dimensions)) {
            return false;
        }
        const Trace::Dimension& range = grid->dimensions[dimension];
        return coordinate >= range.min && coordinate < range.min + range.extent;
    });
}

} // namespace

Tick PlayState::end() const {
    Tick longest = 0;
    for (const Runner& runner : runners) {
        longest = std::max(longest, runner.playback->replay->trace().ticks);
    }
    return longest;
}

EventId PlayState::followed(int runner) const {
    return has_runner(*this, runner) ? followed_store(replay_of_runner(*this, runner), tick, thread) : EventId();
}

bool has_runner(const PlayState& state, int runner) {
    return runner >= 0 && runner < std::ssize(state.runners);
}

const Replay& replay_of_runner(const PlayState& state, int runner) {
    return *state.runners[runner].playback->replay;
}

QString play_status(const PlayState& state, bool is_playing) {
    if (state.runners.empty()) {
        return {};
    }
    const QString doing = is_playing ? "Playing" : "Paused at";
    const bool is_over = state.tick >= state.end();
    if (state.runners.size() > 1) {
        return is_over
                   ? "Finished after " + format_count(state.end(), "tick")
                   : QString("%1 tick %2 of %3").arg(doing, format_count(state.tick + 1), format_count(state.end()));
    }
    const Replay& replay = replay_of_runner(state, 0);
    const int64_t all = replay.all_work().all.stores;
    if (is_over) {
        return "Finished after " + format_count(all, "store");
    }
    const int64_t done = replay.work_until(state.tick).all.stores;
    const QString count = QString("%1 of %2").arg(format_count(done), format_count(all));
    if (done == replay.work_until(state.tick - 1).all.stores) {
        return QString("%1 %2, after %3 stores").arg(doing, storeless_moment_name(replay, state.tick), count);
    }
    return QString("%1 store %2").arg(doing, count);
}

void carry_choices(const PlayState& before, PlayState& now) {
    for (Runner& runner : now.runners) {
        const auto same = std::ranges::find(before.runners, runner.playback, &Runner::playback);
        if (same != before.runners.end() && !runner.distances) {
            runner.distances = same->distances;
            runner.misses = same->misses;
        }
    }
    std::erase_if(now.slices, [&](const auto& slice) {
        return !has_slice(now, slice.first.first, slice.first.second, slice.second);
    });
    now.chosen = {};
    if (before.runners.empty() || now.runners.empty()) {
        now.tick = 0;
        now.thread = 0;
        return;
    }

    if (before.chosen.cell) {
        const int runner = has_runner(now, before.chosen.runner) ? before.chosen.runner : 0;
        const CellId cell = same_cell(replay_of_runner(before, before.chosen.runner).trace(), before.chosen.cell,
                                      replay_of_runner(now, runner).trace());
        now.chosen = cell ? ChosenCell{runner, cell} : ChosenCell{};
    }
    const Replay& old_own = replay_of_runner(before, 0);
    const Replay& own = replay_of_runner(now, 0);
    if (before.tick > 0 && before.tick >= before.end()) {
        now.tick = now.end();
    } else if (before.tick < old_own.trace().ticks) {
        now.tick = same_moment(old_own, before.tick, before.thread, own);
    } else {
        now.tick = std::min(before.tick, now.end());
    }
    if (now.thread >= std::ssize(own.trace().threads)) {
        now.thread = 0;
    }
}

StepUnit same_step_unit(const PlayState& before, StepUnit unit, const PlayState& now) {
    if (!unit.loop || !has_runner(before, unit.runner) || !has_runner(now, unit.runner)) {
        return {};
    }
    const PlayedLoopName name = played_loop_name(*before.runners[unit.runner].playback, unit.loop);
    for (const LoopActivity& loop : replay_of_runner(now, unit.runner).loops()) {
        if (played_loop_name(*now.runners[unit.runner].playback, loop.loop).is_same_loop(name)) {
            return {unit.runner, loop.loop};
        }
    }
    return {};
}

} // namespace lw
