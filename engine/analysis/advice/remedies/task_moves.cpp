#include "engine/analysis/advice/model/prices.h"
#include "engine/analysis/advice/remedies/loop_moves.h"

#include <algorithm>
#include <bit>
#include <ranges>

namespace lw::advising {
namespace {

constexpr int64_t tasks_per_thread = 4;
constexpr int64_t tallest_strip = 32;
constexpr double least_task_cycles = 200 * price::parallel_task;
/// As with the channels of a picture.
constexpr int64_t most_channels = 4;

double cycles_inside(const Situation& situation, const RunningLoop& loop) {
    double total = 0;
    for (const RunningStage* stage : situation.stages_inside(loop.place)) {
        total += stage->cycles.computing() + stage->cycles.traffic();
    }
    return total;
}

/// Enough tasks to even out the threads, each large enough to pay for itself.
int64_t strip_size(const Situation& situation, const RunningLoop& loop) {
    const int64_t threads = situation.processor.threads;
    const double turn_cycles = cycles_inside(situation, loop) / static_cast<double>(loop.trips);
    const int64_t even = std::clamp<int64_t>(loop.trips / (tasks_per_thread * threads), 1, tallest_strip);
    auto strip = static_cast<int64_t>(std::bit_floor<uint64_t>(even));
    while (turn_cycles * static_cast<double>(strip) < least_task_cycles && loop.trips / (2 * strip) >= threads) {
        strip *= 2;
    }
    return strip;
}

/// What slides along the loop must now be stored within each task.
Moves stored_in_tasks(const Situation& situation, const RunningLoop& loop, const std::string& tasks) {
    Moves moves;
    for (const RunningStage* inner : situation.stages_inside(loop.place)) {
        if (inner->is_update() || inner->func == loop.func || !inner->production) {
            continue;
        }
        PlaceId level = situation.tree[situation.tree[inner->production].storage].parent;
        while (level && level != loop.place) {
            level = situation.tree[level].parent;
        }
        if (!level) {
            moves.push_back(
                {{inner->handle.func}, Move::Store{{LoopLevel::Kind::Loop, situation.name_of(loop.func), tasks}}});
        }
    }
    return moves;
}

/// The inner loop keeps the name, so that what is computed at it stays where it is.
Remedy in_strips(const Situation& situation, const RunningStage& stage, const RunningLoop& loop) {
    const int64_t strip = strip_size(situation, loop);
    const std::string tasks = strip > 1 ? fresh_loop_name(situation, stage, loop, "o") : loop.name;
    Remedy remedy{strip > 1
                      ? fmt::format("Run '{}' in parallel, in strips of {} along '{}'", stage.name, strip, loop.name)
                      : fmt::format("Run '{}' in parallel along '{}'", stage.name, loop.name)};
    if (strip > 1) {
        remedy.moves.push_back(move_on(stage, Move::Split{loop.name, {strip}, safe_tail(stage), tasks, loop.name}));
    }
    std::vector<std::string> channels;
    std::vector<std::string> others;
    for (const RunningLoop& outer : stage.loops) {
        if (outer.place == loop.place) {
            break;
        }
        std::vector<std::string>& group = outer.is_pure() && outer.trips <= most_channels ? channels : others;
        group.insert(group.begin(), outer.name);
    }
    if (!channels.empty() || !others.empty()) {
        // Channels go inside the rows, where they can share what they have in common, unless those are the vectors.
        const bool is_innermost = loop.place == stage.loops.back().place || loop.dimension == 0;
        std::vector<std::string> order = channels;
        if (strip > 1) {
            order.insert(is_innermost ? order.begin() : order.end(), loop.name);
        }
        order.insert(order.end(), others.begin(), others.end());
        order.push_back(tasks);
        remedy.moves.push_back(move_on(stage, Move::Reorder{std::move(order)}));
    }
    remedy.moves.push_back(move_on(stage, Move::Mark{tasks, LoopKind::Parallel}));
    append(remedy.moves, stored_in_tasks(situation, loop, tasks));
    return remedy;
}

} // namespace

Remedies parallelisings(const Situation& situation, const RunningStage& stage, const RunningLoop* unwanted) {
    const int threads = situation.processor.threads;
    if (threads < 2 || stage.loops.empty() ||
        cycles_inside(situation, stage.loops.front()) < 8 * price::parallel_launch) {
        return {};
    }
    std::vector<const RunningLoop*> loops;
    for (const RunningLoop& loop : stage.loops) {
        if ((loop.is_serial() || (unwanted && unwanted->place == loop.place)) && loop.is_pure() &&
            loop.can_be_named() && loop.trips > 1) {
            loops.push_back(&loop);
        }
    }
    // A short loop would not serve a machine with more threads.
    std::ranges::stable_partition(loops, [&](const RunningLoop* loop) {
        return loop->trips >= std::max<int64_t>(16, tasks_per_thread * threads);
    });
    Remedies remedies;
    for (const RunningLoop* loop : loops | std::views::take(2)) {
        remedies.push_back(in_strips(situation, stage, *loop));
    }
    return remedies;
}

Remedies partial_sums(const Situation& situation, const RunningStage& stage) {
    const auto outer = std::ranges::find_if(stage.loops, [](const RunningLoop& loop) { return !loop.is_pure(); });
    const int64_t parts = 4 * tasks_per_thread * situation.processor.threads;
    if (outer == stage.loops.end() || !outer->is_serial() || outer->trips < 2 * parts) {
        return {};
    }
    const auto size = static_cast<int64_t>(std::bit_floor<uint64_t>(outer->trips / parts));
    const std::string part = fresh_loop_name(situation, stage, *outer, "o");
    const auto finish = [func = stage.handle.func](const Situation& next) {
        Moves moves;
        for (const RunningStage& made : next.stages) {
            const DirectiveId maker = next.pipeline.funcs[made.func].made_by;
            if (maker && is_one_of<RFactor>(next.pipeline.directives[maker]) && made.is_update() &&
                next.name_of(next.pipeline.stages[next.pipeline.directives[maker].stage].func) == func) {
                const std::string& kept = next.ir[next.pipeline.funcs[made.func].args.back()].name;
                moves.push_back(move_on(made, Move::Mark{kept, LoopKind::Parallel}));
            }
        }
        return moves;
    };
    return {
        {fmt::format("Reduce parts of '{}' in parallel with rfactor, and then combine them", outer->name),
         {move_on(stage,
                  Move::Split{outer->name, {size}, Tail::Auto, part, fresh_loop_name(situation, stage, *outer, "i")}),
          move_on(stage, Move::RFactor{part})},
         finish}};
}

} // namespace lw::advising
