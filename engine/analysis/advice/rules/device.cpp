#include "engine/analysis/advice/remedies/loop_moves.h"
#include "engine/analysis/advice/remedies/placements.h"
#include "engine/analysis/advice/remedies/tiles.h"
#include "engine/analysis/advice/rules/rules.h"
#include "engine/analysis/advice/words.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace lw::advising {
namespace {

constexpr double warp_threads = 32;

/// A kernel for each of these stages. What was computed in their old loops is inlined, or gets a kernel too.
Remedy as_kernels(const Situation& situation, const std::vector<const RunningStage*>& stages) {
    Remedy all;
    std::vector<std::string> names;
    std::vector<FuncId> guests;
    for (const RunningStage* stage : stages) {
        Remedy one = as_kernel(situation, *stage);
        all.summary = std::move(one.summary);
        append(all.moves, one.moves);
        names.push_back(stage->name);
        for (const RunningStage& inner : situation.stages) {
            const LoopLevel& level = situation.pipeline.funcs[inner.func].compute.level;
            if (!inner.is_update() && level.kind == LoopLevel::Kind::Loop && !inner.around.empty() &&
                inner.around.front().stage == stage->id && situation.evidence.nest.has_kernels) {
                guests.push_back(inner.func);
            }
        }
    }
    if (stages.size() > 1) {
        all.summary = fmt::format("Run {} on the device", names_text(names));
    }
    if (!guests.empty()) {
        Remedy evicted = at_root(situation, guests);
        all.moves.insert(all.moves.begin(), evicted.moves.begin(), evicted.moves.end());
        all.finish = std::move(evicted.finish);
    }
    return all;
}

/// Those at the root, of one Func or else of all.
std::vector<const RunningStage*> host_stages_of(const Situation& situation, FuncId func) {
    std::vector<const RunningStage*> stages;
    for (const RunningStage& stage : situation.stages) {
        if ((!func || stage.func == func) && stage.is_at_root() && !stage.is_on_device()) {
            stages.push_back(&stage);
        }
    }
    return stages;
}

bool feeds(const Situation& situation, const RunningStage& earlier, const RunningStage& later) {
    return earlier.func == later.func || later.reads(situation.ir, earlier.func);
}

/// The stages on the host that come after some kernel and before another, by the flow of data.
std::vector<const RunningStage*> between_kernels(const Situation& situation) {
    const std::vector<RunningStage>& stages = situation.stages;
    std::vector<bool> after(stages.size());
    std::vector<bool> before(stages.size());
    for (size_t later = 0; later < stages.size(); later++) {
        for (size_t earlier = 0; earlier < later && !after[later]; earlier++) {
            after[later] =
                (after[earlier] || stages[earlier].is_on_device()) && feeds(situation, stages[earlier], stages[later]);
        }
    }
    for (size_t earlier = stages.size(); earlier-- > 0;) {
        for (size_t later = earlier + 1; later < stages.size() && !before[earlier]; later++) {
            before[earlier] =
                (before[later] || stages[later].is_on_device()) && feeds(situation, stages[earlier], stages[later]);
        }
    }
    std::vector<const RunningStage*> found;
    for (size_t index = 0; index < stages.size(); index++) {
        if (after[index] && before[index] && !stages[index].is_on_device()) {
            found.push_back(&stages[index]);
        }
    }
    return found;
}

/// Swaps the two innermost loops of a kind.
Moves swapped(const RunningStage& stage, LoopKind kind) {
    Move::Reorder order;
    for (const RunningLoop& loop : std::views::reverse(stage.loops)) {
        if (loop.kind == kind && order.loops.size() < 2) {
            order.loops.insert(order.loops.begin(), loop.name);
        }
    }
    return order.loops.size() == 2 ? Moves{move_on(stage, std::move(order))} : Moves();
}

} // namespace

void find_host_stages(const Situation& situation, Findings& findings) {
    for (const RunningStage& stage : situation.stages) {
        if (!situation.processor.has_gpu || !stage.is_at_root() || stage.is_on_device() || stage.loops.empty()) {
            continue;
        }
        const std::vector<const RunningStage*> inside = situation.stages_inside(stage.loops.front().place);
        if (std::ranges::any_of(inside, &RunningStage::is_on_device)) {
            continue;
        }
        Finding& finding = add_finding(
            findings, situation, AdviceKind::HostStage, stage, {},
            fmt::format("the target has a GPU, but '{}' has no block loop and runs on the CPU", stage.name));
        for (const RunningStage* inner : inside) {
            finding.lose(*inner, 0.99);
        }
        finding.offer({as_kernels(situation, host_stages_of(situation, stage.func))});
        // One stage alone may lose more by copies than it gains.
        if (const std::vector<const RunningStage*> all = host_stages_of(situation, {});
            all.front()->func != all.back()->func) {
            finding.offer({as_kernels(situation, all)});
        }
    }
}

void find_small_blocks(const Situation& situation, Findings& findings) {
    for (const RunningStage& stage : situation.stages) {
        const double threads = stage.trips_of(LoopKind::GpuThread) * stage.trips_of(LoopKind::GpuLane);
        const RunningLoop* thread = stage.within(LoopKind::GpuThread);
        const RunningStage* owner = thread ? situation.find(thread->stage) : &stage;
        if (!stage.is_on_device() || 2 * threads > warp_threads || !owner) {
            continue;
        }
        Finding& finding =
            add_finding(findings, situation, AdviceKind::SmallBlocks, stage,
                        thread ? situation.pipeline.span_of(thread->scheduled.marked_by) : Span(),
                        fmt::format("'{}' runs in {} of each block, and a GPU runs threads in groups of 32 or more",
                                    stage.name, threads > 1 ? fmt::format("{} threads", threads) : "one thread"));
        finding.lose(stage, part_of(stage, stage.cycles.computing()) * (1 - threads / warp_threads));
        if (Moves moves = thread ? Moves() : on_threads(stage); !moves.empty()) {
            finding.offer({{fmt::format("Share '{}' among the threads of the block", stage.name), std::move(moves)}});
        }
        if (thread && partner_of(situation, *owner, *thread)) {
            const auto wider = static_cast<int64_t>(64 / threads) * thread->trips;
            finding.offer({{fmt::format("Give each block {} threads along '{}'", wider, thread->name),
                            {move_on(*owner, Move::SetFactor{thread->name, wider})}}});
        }
        if (owner->is_at_root()) {
            finding.offer({as_kernels(situation, {owner})});
        }
    }
}

void find_many_kernels(const Situation& situation, Findings& findings) {
    for (const RunningStage& stage : situation.stages) {
        if (!stage.own(LoopKind::GpuBlock) || stage.counts->kernel_launches <= 8 ||
            stage.launching < 0.2 * stage.wall) {
            continue;
        }
        const auto block = std::ranges::find(stage.around, LoopKind::GpuBlock, &RunningLoop::kind);
        if (block == stage.around.begin()) {
            continue;
        }
        const RunningLoop& outer = *(block - 1);
        Finding& finding = add_finding(
            findings, situation, AdviceKind::ManyLaunches, stage,
            situation.pipeline.span_of(block->scheduled.marked_by),
            fmt::format("the kernel of '{}' is launched {} times, once in each turn of the host's loop '{}'",
                        stage.name, amount_text(stage.counts->kernel_launches), outer.name));
        finding.lose(stage, stage.launching / stage.wall);
        if (outer.stage == stage.id) {
            finding.offer({{fmt::format("Make '{}' a block loop too", outer.name),
                            {move_on(stage, Move::Mark{outer.name, LoopKind::GpuBlock})}}});
        }
        finding.offer({stage.is_at_root() ? as_kernels(situation, {&stage}) : at_root(situation, {stage.func})});
    }
}

void find_uncoalesced(const Situation& situation, Findings& findings) {
    for (const RunningStage& stage : situation.stages) {
        const Toll* toll = heaviest(stage.cycles.uncoalesced);
        const RunningLoop* thread = stage.within(LoopKind::GpuThread);
        const RunningStage* owner = thread ? situation.find(thread->stage) : nullptr;
        if (!toll || !owner || total_of(stage.cycles.uncoalesced) < 0.2 * stage.wall) {
            continue;
        }
        Finding& finding = add_finding(
            findings, situation, AdviceKind::Uncoalesced, stage,
            situation.pipeline.span_of(thread->scheduled.marked_by),
            fmt::format("neighbouring threads of '{}' {} '{}' {} apart, so each needs a memory transaction of its own",
                        thread->name, toll->is_store ? "write" : "read", situation.ir.buffers[toll->buffer].name,
                        size_text(toll->step)));
        if (toll->span) {
            finding.advice.notes.push_back({toll->span, toll->is_store ? "this is the store" : "this is the load"});
        }
        finding.lose(stage, total_of(stage.cycles.uncoalesced) / stage.wall);
        if (Moves moves = swapped(*owner, LoopKind::GpuThread); !moves.empty()) {
            finding.offer({{"Swap the thread loops, so that neighbours run along a row", std::move(moves)}});
        }
        if (owner->is_at_root()) {
            finding.offer({as_kernels(situation, {owner})});
        }
        finding.offer(transposed_storage(situation, toll->buffer));
        finding.offer(toll->is_store ? Remedies() : turned_tiles(situation, stage, toll->buffer));
    }
}

void find_bouncing(const Situation& situation, Findings& findings) {
    std::vector<const RunningStage*> stages =
        situation.copies.empty() ? std::vector<const RunningStage*>() : between_kernels(situation);
    if (stages.empty()) {
        return;
    }
    double cycles = 0;
    double bytes = 0;
    double copies = 0;
    for (const RunningCopy& copy : situation.copies) {
        cycles += copy.cycles;
        bytes += copy.times * copy.bytes;
        copies += copy.times;
    }
    std::vector<std::string> names(stages.size());
    std::ranges::transform(stages, names.begin(), &RunningStage::name);
    Finding& finding = add_finding(
        findings, situation, AdviceKind::Bouncing, *stages.front(), {},
        fmt::format("{} {} on the host between two kernels, so each run makes {} copies, of {} in all",
                    names_text(names), names.size() > 1 ? "run" : "runs", amount_text(copies), size_text(bytes)));
    finding.advice.share = situation.copy_share;
    finding.cycles = cycles;
    for (const RunningStage* stage : stages) {
        finding.lose(*stage, 0.99);
    }
    const FuncId first = stages.front()->func;
    std::erase_if(stages, [](const RunningStage* stage) { return !stage->is_at_root(); });
    finding.offer({stages.empty() ? at_root(situation, {first}) : as_kernels(situation, stages)});
    finding.offer(inlining(situation, first));
}

} // namespace lw::advising
