#include "engine/analysis/advice/remedies/loop_moves.h"

#include <algorithm>
#include <bit>
#include <ranges>

namespace lw::advising {
namespace {

constexpr int64_t fewest_threads = 8;

/// The stage's pure Vars as loops with their whole extents, innermost first: what it has once its directives are gone.
std::vector<RunningLoop> plain_loops(const Situation& situation, const RunningStage& stage) {
    const Func& func = situation.pipeline.funcs[stage.func];
    std::vector<RunningLoop> loops;
    for (size_t d = 0; d < func.args.size() && stage.production; d++) {
        if (is_bare(situation.pipeline.stages[stage.variant].args[d], func.args[d])) {
            loops.push_back(
                {.name = situation.ir[func.args[d]].name,
                 .trips = situation.value_of(situation.tree[stage.production].region[d].extent).value_or(0)});
        }
    }
    return loops;
}

} // namespace

Remedy as_kernel(const Situation& situation, const RunningStage& stage) {
    // The first GPU move opens a branch of its own, in which the stage has no directives yet.
    Moves moves = situation.evidence.nest.has_kernels ? without_loops(situation, stage) : Moves();
    const std::vector<RunningLoop> loops = plain_loops(situation, stage);
    std::vector<RunningLoop> tiled;
    Move::Reorder order;
    for (const RunningLoop& loop : loops) {
        if (loop.trips >= fewest_threads && tiled.size() < 2) {
            tiled.push_back(loop);
        } else {
            order.loops.push_back(loop.name);
        }
    }
    if (tiled.empty()) {
        moves.push_back(move_on(stage, Move::Call{"gpu_single_thread"}));
        return {fmt::format("Run '{}' in one thread of the device", stage.name), std::move(moves)};
    }
    // The next dimension gives more blocks if it is long. Channels and the rest run within each thread.
    std::string more_blocks;
    // A reorder ahead of the tile would bring the splits of the CPU's schedule into a new branch.
    const bool can_reorder =
        situation.evidence.nest.has_kernels || situation.pipeline.stages[stage.variant].order.steps.empty();
    if (loops.size() > 2 && tiled.back().name == loops[1].name && (loops[2].trips >= fewest_threads || !can_reorder)) {
        more_blocks = loops[2].name;
        std::erase(order.loops, more_blocks);
    }
    const bool reorders = can_reorder && !order.loops.empty();
    Move::GpuTile tile;
    for (const RunningLoop& loop : tiled) {
        const int64_t wanted = tiled.size() == 1 ? 64 : tile.loops.empty() ? 32 : 8;
        tile.loops.push_back(loop.name);
        tile.threads.push_back(std::min(wanted, static_cast<int64_t>(std::bit_floor<uint64_t>(loop.trips))));
        order.loops.push_back(loop.name);
    }
    if (!more_blocks.empty()) {
        order.loops.push_back(more_blocks);
    }
    if (reorders) {
        moves.push_back(move_on(stage, std::move(order)));
    }
    const std::string size = tile.threads.size() > 1 ? fmt::format("{} × {}", tile.threads[0], tile.threads[1])
                                                     : std::to_string(tile.threads[0]);
    moves.push_back(move_on(stage, tile));
    if (!more_blocks.empty()) {
        moves.push_back(move_on(stage, Move::Mark{more_blocks, LoopKind::GpuBlock}));
    }
    return {fmt::format("Run '{}' on the device, in blocks of {} threads", stage.name, size), std::move(moves)};
}

Moves on_threads(const RunningStage& stage) {
    constexpr int64_t most_threads = 1024;
    Moves moves;
    int64_t threads = 1;
    for (const RunningLoop& loop : std::views::reverse(stage.loops)) {
        if (loop.is_serial() && loop.is_pure() && loop.can_be_named() && loop.trips > 4 && moves.size() < 2 &&
            threads * loop.trips <= most_threads) {
            threads *= loop.trips;
            moves.push_back(move_on(stage, Move::Mark{loop.name, LoopKind::GpuThread}));
        }
    }
    return moves;
}

} // namespace lw::advising
