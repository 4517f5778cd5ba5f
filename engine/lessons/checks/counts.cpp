#include "engine/analysis/figures.h"
#include "engine/lessons/checks/checks.h"

#include <algorithm>
#include <numeric>

namespace lw::grading {
namespace {

using Events = std::vector<const Trace::Event*>;
/// A launch, and a block's number in it.
using GpuBlock = std::pair<int32_t, int32_t>;

Events stored_by(const CheckedRun& run, const Subject& subject) {
    Events events = run.events_of(subject);
    std::erase_if(events, [](const Trace::Event* event) { return event->tail == Trace::Tail::Guarded; });
    return events;
}

int64_t count_tail(const CheckedRun& run, const Subject& subject, Trace::Tail tail) {
    return std::ranges::count(run.events_of(subject), tail, &Trace::Event::tail);
}

int64_t sum_over_grids(const CheckedRun& run, const Subject& subject, const std::function<int64_t(GridId)>& figure) {
    int64_t sum = 0;
    for (const GridId grid : run.grids_of(subject)) {
        sum += figure(grid);
    }
    return sum;
}

int64_t count_work(const CheckedRun& run, const Subject& subject, int64_t Work::OfGrid::* figure) {
    const Work work = run.replay.work_until(run.trace.ticks);
    return subject.is_all() ? work.all.*figure
                            : sum_over_grids(run, subject, [&](GridId grid) { return work.grids[grid.index].*figure; });
}

/// How many threads store in each tick in which any does.
std::vector<int64_t> threads_by_tick(const Events& events) {
    std::vector<std::pair<Tick, int32_t>> stores;
    stores.reserve(events.size());
    for (const Trace::Event* event : events) {
        stores.emplace_back(event->tick, event->thread);
    }
    std::ranges::sort(stores);
    std::vector<int64_t> threads;
    for (size_t index = 0; index < stores.size(); index++) {
        if (index == 0 || stores[index].first != stores[index - 1].first) {
            threads.push_back(0);
        }
        threads.back() += index == 0 || stores[index] != stores[index - 1] ? 1 : 0;
    }
    return threads;
}

int64_t count_turns(const CheckedRun& run, const Subject& subject, bool with_serial) {
    return std::ranges::count_if(run.trace.turns, [&](const Trace::Turn& turn) {
        const Place& loop = run.lowered.tree[turn.loop];
        return (loop.loop_kind == LoopKind::Parallel || (with_serial && loop.loop_kind == LoopKind::Serial)) &&
               run.covers(subject, loop.stage);
    });
}

int64_t count_productions(const CheckedRun& run, const Subject& subject) {
    std::map<FuncId, GridId> leading;
    return std::ranges::count_if(run.trace.moments, [&](const Trace::Moment& moment) {
        if (moment.kind != Trace::Moment::Kind::Production || !moment.grid) {
            return false;
        }
        const FuncId func = run.trace[moment.grid].func;
        return (subject.is_all() || func == subject.func) &&
               leading.emplace(func, moment.grid).first->second == moment.grid;
    });
}

GpuBlock block_of(const Trace& trace, int32_t thread) {
    return {trace.threads[thread].launch, trace.threads[thread].block};
}

/// The blocks in which the subject has points, each with the threads that take those.
std::map<GpuBlock, std::set<int32_t>> blocks_of(const CheckedRun& run, const Subject& subject) {
    std::map<GpuBlock, std::set<int32_t>> blocks;
    for (const Trace::Event* event : run.events_of(subject)) {
        if (run.trace.threads[event->thread].kind == Trace::Thread::Kind::Gpu) {
            blocks[block_of(run.trace, event->thread)].insert(run.trace.threads[event->thread].number);
        }
    }
    return blocks;
}

int64_t most_block_threads(const CheckedRun& run, const Subject& subject) {
    int64_t most = 0;
    for (const auto& [block, threads] : blocks_of(run, subject)) {
        most = std::max<int64_t>(most, std::ssize(threads));
    }
    return most;
}

int64_t count_barriers(const CheckedRun& run, const Subject& subject) {
    const auto blocks = blocks_of(run, subject);
    return std::ranges::count_if(run.trace.moments, [&](const Trace::Moment& moment) {
        return moment.kind == Trace::Moment::Kind::Barrier && blocks.contains(block_of(run.trace, moment.thread));
    });
}

int64_t most_shared_bytes(const CheckedRun& run, const Subject& subject) {
    const std::vector<GridId> grids = run.grids_of(subject);
    // Each room is given back, so the sum is at zero again when the next block begins.
    std::map<std::pair<GpuBlock, Tick>, int64_t> changes;
    for (const Trace::Room& room : run.trace.rooms) {
        if (room.home == Trace::Room::Home::Shared && std::ranges::count(grids, room.grid) > 0) {
            changes[{block_of(run.trace, room.thread), room.from}] += room.bytes;
            changes[{block_of(run.trace, room.thread), room.until}] -= room.bytes;
        }
    }
    int64_t held = 0;
    int64_t most = 0;
    for (const auto& [when, change] : changes) {
        held += change;
        most = std::max(most, held);
    }
    return most;
}

std::string range_text(const CountCheck& check) {
    if (check.at_least == check.at_most) {
        return check.at_most == 0 ? "none" : fmt::format("exactly {}", *check.at_most);
    }
    if (check.at_least && check.at_most) {
        return fmt::format("from {} to {}", *check.at_least, *check.at_most);
    }
    return check.at_least ? fmt::format("at least {}", *check.at_least) : fmt::format("at most {}", *check.at_most);
}

} // namespace

int64_t figure_of(const CheckedRun& run, const Subject& subject, Count count) {
    switch (count) {
    case Count::Stores:
        return std::ssize(stored_by(run, subject));
    case Count::Repeats:
        return std::ranges::count_if(stored_by(run, subject), [](const auto* event) { return event->repeats > 0; });
    case Count::Reads:
        return count_work(run, subject, &Work::OfGrid::reads);
    case Count::Bytes:
        return count_work(run, subject, &Work::OfGrid::peak_bytes);
    case Count::Productions:
        return count_productions(run, subject);
    case Count::Instructions: {
        const std::vector<int64_t> threads = threads_by_tick(stored_by(run, subject));
        return std::accumulate(threads.begin(), threads.end(), int64_t{0});
    }
    case Count::Lanes: {
        const Events events = stored_by(run, subject);
        return events.empty() ? 0 : std::ranges::min(events, {}, &Trace::Event::lanes)->lanes;
    }
    case Count::Turns:
        return count_turns(run, subject, true);
    case Count::Tasks:
        return count_turns(run, subject, false);
    case Count::Threads: {
        const std::vector<int64_t> threads = threads_by_tick(stored_by(run, subject));
        return threads.empty() ? 0 : std::ranges::max(threads);
    }
    case Count::Ticks:
        return subject.is_all() ? run.trace.ticks : std::ssize(threads_by_tick(run.events_of(subject)));
    case Count::Guarded:
        return count_tail(run, subject, Trace::Tail::Guarded);
    case Count::Shifted:
        return count_tail(run, subject, Trace::Tail::Shifted);
    case Count::RoundedUp:
        return count_tail(run, subject, Trace::Tail::RoundedUp);
    case Count::Misses:
        return sum_over_grids(run, subject, [&](GridId grid) {
            return count_misses(run.trace, run.distances(), run.lesson.cache_lines, grid).misses;
        });
    case Count::Blocks:
        return std::ssize(blocks_of(run, subject));
    case Count::BlockThreads:
        return most_block_threads(run, subject);
    case Count::SharedBytes:
        return most_shared_bytes(run, subject);
    case Count::Barriers:
        return count_barriers(run, subject);
    }
    throw InternalError("a count has no rule");
}

std::string figure_text(const CountInfo& info, int64_t figure) {
    return info.unit == "byte" ? bytes_text(figure) : std::to_string(figure);
}

Marks::Item judge(const CheckedRun& run, const Subject& subject, const CountCheck& check) {
    const int64_t figure = figure_of(run, subject, check.info->count);
    Marks::Item item{.is_met = figure >= check.at_least.value_or(0) && figure <= check.at_most.value_or(figure),
                     .now = figure_text(*check.info, figure)};
    if (!item.is_met) {
        const bool is_read = check.info->count == Count::Reads && !subject.is_all();
        const std::string deed =
            is_read ? "is read " + count_text(figure, "time")
                    : fmt::format(fmt::runtime(check.info->phrase), count_text(figure, check.info->unit));
        item.reason = fmt::format("{} {}, and the goal is {}.", subject.name, deed, range_text(check));
    }
    return item;
}

} // namespace lw::grading
