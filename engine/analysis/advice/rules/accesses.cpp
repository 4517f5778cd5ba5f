// Lanes and turns that do not follow the order of memory.

#include "engine/analysis/advice/remedies/loop_moves.h"
#include "engine/analysis/advice/remedies/placements.h"
#include "engine/analysis/advice/remedies/tiles.h"
#include "engine/analysis/advice/rules/rules.h"
#include "engine/analysis/advice/words.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <ranges>

namespace lw::advising {
namespace {

constexpr double least_toll = 0.2;

std::string gather_text(const Situation& situation, const RunningStage& stage, const RunningLoop& vector,
                        const Toll& toll) {
    const RunningStage& owner = *situation.find(vector.stage);
    const RunningLoop* named = vector.can_be_named() ? &vector : partner_of(situation, owner, vector);
    const std::string cause = toll.step > 0
                                  ? fmt::format("are {} apart in it", size_text(toll.step))
                                  : "have coordinates that are clamped, wrapped or otherwise not evenly spaced";
    return fmt::format("'{}' {} '{}' one lane at a time: the {} lanes of '{}' {}", stage.name,
                       toll.is_store ? "scatters to" : "gathers from", situation.ir.buffers[toll.buffer].name,
                       vector.trips, (named ? *named : vector).name, cause);
}

/// The Func that a buffer holds or, for an input, that stands for it. It may be absent.
FuncId func_of(const Situation& situation, BufferId buffer) {
    for (FuncId id{0}; id.index < situation.pipeline.funcs.size(); id.index++) {
        if (situation.pipeline.funcs[id].input == buffer) {
            return id;
        }
    }
    return situation.ir.buffers[buffer].func;
}

/// The inlined Funcs nearest to a buffer that the stage can name: where the awkward coordinates are likely to be.
std::vector<FuncId> inlined_readers(const Situation& situation, const RunningStage& stage, BufferId buffer) {
    std::vector<FuncId> reached{func_of(situation, buffer)};
    std::vector<FuncId> found;
    for (const Counts::Inlined& inlined : situation.evidence.counts.inlined) {
        const std::vector<FuncId> producers = producers_of(situation.pipeline, inlined.func);
        bool reads = std::ranges::find_first_of(producers, reached) != producers.end();
        for_each_node(situation.pipeline.stages[situation.pipeline.funcs[inlined.func].stages.front()].values,
                      [&](Expr e) { reads |= e->is_load() && e->buffer() == buffer; });
        if (reads && std::ranges::count(inlined.consumers, stage.id) > 0) {
            reached.push_back(inlined.func);
            if (inlined.recomputation() > 1.5 && !situation.pipeline.funcs[inlined.func].input) {
                found.push_back(inlined.func);
            }
        }
    }
    found.resize(std::min<size_t>(found.size(), 2));
    return found;
}

/// Channels that are stored side by side interleave, if they are unrolled inside the vector's loop.
Remedies interleavings(const RunningStage& stage) {
    const auto channel = std::ranges::find_if(stage.loops, [](const RunningLoop& loop) {
        return loop.is_serial() && loop.is_pure() && loop.trips > 1 && loop.trips <= 4 && loop.has_constant_trips;
    });
    if (channel == stage.loops.end()) {
        return {};
    }
    Moves moves = made_innermost(stage, *channel);
    moves.push_back(move_on(stage, Move::Mark{channel->name, LoopKind::Unrolled}));
    return {{fmt::format("Unroll '{}' innermost, so that its vectors interleave", channel->name), std::move(moves)}};
}

} // namespace

void find_gathers(const Situation& situation, Findings& findings) {
    for (const RunningStage& stage : situation.stages) {
        const Toll* toll = heaviest(stage.cycles.lanes);
        const RunningLoop* vector = stage.within(LoopKind::Vector);
        const double cycles = total_of(stage.cycles.lanes);
        if (!toll || !vector || !situation.find(vector->stage) || cycles < least_toll * stage.cycles.computing()) {
            continue;
        }
        const RunningStage& owner = *situation.find(vector->stage);
        Finding& finding = add_finding(findings, situation, AdviceKind::Gather, stage,
                                       situation.pipeline.span_of(vector->scheduled.marked_by),
                                       gather_text(situation, stage, *vector, *toll));
        if (toll->span) {
            finding.advice.notes.push_back({toll->span, toll->is_store ? "this is the store" : "this is the load"});
        }
        finding.lose(stage, part_of(stage, cycles));
        if (toll->step > 0) {
            finding.offer(other_vectors(situation, owner, *vector));
            finding.offer(interleavings(owner));
            finding.offer(transposed_storage(situation, toll->buffer));
            finding.offer(toll->is_store ? Remedies() : turned_tiles(situation, stage, toll->buffer));
        }
        for (const FuncId reader :
             toll->is_store ? std::vector<FuncId>() : inlined_readers(situation, stage, toll->buffer)) {
            finding.offer(placements(situation, {reader}));
        }
    }
}

void find_crossed_rows(const Situation& situation, Findings& findings) {
    for (const RunningStage& stage : situation.stages) {
        const Toll* toll = heaviest(stage.cycles.jumps);
        const double cycles = total_of(stage.cycles.jumps);
        if (!toll || cycles < least_toll * stage.cycles.computing()) {
            continue;
        }
        const auto inner = std::ranges::find(stage.around, toll->loop, &RunningLoop::place);
        const RunningStage* owner = inner == stage.around.end() ? nullptr : situation.find(inner->stage);
        if (!owner) {
            continue;
        }
        const auto reorder = std::ranges::find_if(situation.pipeline.directives, [&](const Directive& directive) {
            return directive.stage == owner->variant && is_one_of<Reorder>(directive);
        });
        Finding& finding = add_finding(
            findings, situation, AdviceKind::LoopOrder, stage,
            reorder == situation.pipeline.directives.end() ? Span() : situation.ir.span(reorder->origin),
            fmt::format(
                "the innermost loop of '{}', '{}', moves {} through '{}' in each turn, so every turn needs another "
                "cache line",
                stage.name, inner->name, size_text(toll->step), situation.ir.buffers[toll->buffer].name));
        finding.lose(stage, part_of(stage, cycles));
        const std::vector<const RunningLoop*> loops = vector_candidates(situation, *owner);
        for (const RunningLoop* loop : loops | std::views::take(2)) {
            if (Moves moves = made_innermost(*owner, *loop); !moves.empty()) {
                finding.offer({{fmt::format("Make '{}' the innermost loop", loop->name), std::move(moves)}});
            }
        }
        finding.offer(transposed_storage(situation, toll->buffer));
    }
}

} // namespace lw::advising
