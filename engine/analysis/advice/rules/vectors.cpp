#include "engine/analysis/advice/remedies/loop_moves.h"
#include "engine/analysis/advice/remedies/placements.h"
#include "engine/analysis/advice/rules/rules.h"
#include "engine/analysis/advice/words.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <ranges>

namespace lw::advising {
namespace {

bool has_pure_candidate(const Situation& situation, const RunningStage& stage) {
    return std::ranges::any_of(vector_candidates(situation, stage), &RunningLoop::is_pure);
}

/// A stage that is computed for one point at a time gets its vectors from the loops of its consumer.
const RunningStage* vector_owner(const Situation& situation, const RunningStage& stage) {
    if (has_pure_candidate(situation, stage)) {
        return &stage;
    }
    for (const RunningLoop& loop : std::views::reverse(stage.around)) {
        const RunningStage* outer = situation.find(loop.stage);
        if (outer && outer != &stage && (outer->own(LoopKind::Vector) || has_pure_candidate(situation, *outer))) {
            return outer->own(LoopKind::Vector) ? &stage : outer;
        }
    }
    return &stage;
}

/// The most bytes that a lane takes on its way through the stage's own vector code.
int widest_lane(const Situation& situation, const RunningStage& stage) {
    int widest = stage.type.bytes();
    for (const Counts::Access& access : stage.counts->accesses) {
        if (const auto* store = situation.ir[access.stmt].as<Store>(); store && !access.load) {
            for_each_node(store->value, [&](Expr e) {
                widest = e->type.is_vector() && e->reads_memory ? std::max(widest, e->type.bytes()) : widest;
            });
        }
    }
    return widest;
}

} // namespace

void find_unvectorised(const Situation& situation, Findings& findings) {
    std::map<const RunningStage*, std::vector<const RunningStage*>> owned;
    for (const RunningStage& stage : situation.stages) {
        if (!stage.is_on_device() && !stage.within(LoopKind::Vector)) {
            owned[vector_owner(situation, stage)].push_back(&stage);
        }
    }
    for (const auto& [owner, scalars] : owned) {
        Remedies remedies = vectorisings(situation, *owner);
        const int lanes = situation.processor.lanes_of(owner->type);
        if (remedies.empty() || lanes < 2) {
            continue;
        }
        Finding& finding = add_finding(findings, situation, AdviceKind::Unvectorised, *owner, {},
                                       fmt::format("'{}' computes one {} at a time, where a register holds {}",
                                                   owner->name, to_string(owner->type), lanes));
        std::vector<std::string> inner;
        for (const RunningStage* stage : scalars) {
            finding.lose(*stage, part_of(*stage, stage->cycles.computing()) * (1 - 1.0 / lanes));
            if (situation.pipeline.funcs[stage->func].compute.directive) {
                inner.push_back(stage->handle.func);
            }
        }
        for (Remedy& remedy : remedies) {
            remedy.finish = inner.empty() || scalars == std::vector{owner} ? nullptr : dressing(inner);
        }
        finding.offer(std::move(remedies));
    }
}

void find_scalarised(const Situation& situation, Findings& findings) {
    for (const Declined& declined : situation.evidence.lowered.declined) {
        const RunningStage* stage =
            declined.kind == Declined::Kind::Vector ? situation.find(situation.tree[declined.loop].stage) : nullptr;
        if (!stage || !stage->is_inside(declined.loop)) {
            continue;
        }
        const RunningLoop& vector = *std::ranges::find(stage->around, declined.loop, &RunningLoop::place);
        Finding& finding = add_finding(findings, situation, AdviceKind::Scalarised, *stage,
                                       situation.pipeline.span_of(declined.directive), declined.reason);
        std::vector<FuncId> guests;
        for (const RunningStage* inner : situation.stages_inside(declined.loop)) {
            finding.lose(*inner, part_of(*inner, inner->cycles.work - inner->cycles.vector_work) *
                                     (1 - 1.0 / static_cast<double>(std::max<int64_t>(vector.trips, 1))));
            if (inner->func != stage->func && !inner->is_update()) {
                guests.push_back(inner->func);
            }
        }
        // A guard that differs between lanes at only one edge costs little.
        const bool is_mostly_scalar = stage->counts->vector_points < 0.5 * stage->counts->points || !guests.empty();
        finding.standing = is_mostly_scalar ? Finding::Standing::Certain : Finding::Standing::Estimated;
        finding.offer(guests.empty() ? Remedies() : placements(situation, guests));
        finding.offer(other_vectors(situation, *stage, vector));
        finding.offer({{fmt::format("Leave '{}' scalar", stage->name), {made_serial(situation, *stage, vector)}}});
    }
}

void find_narrow_vectors(const Situation& situation, Findings& findings) {
    for (const RunningStage& stage : situation.stages) {
        const RunningLoop* vector = stage.own(LoopKind::Vector);
        if (!vector || stage.is_on_device() || vector->trips < 2) {
            continue;
        }
        const int64_t used = vector->trips * widest_lane(situation, stage);
        if (2 * used > situation.processor.vector_bytes) {
            continue;
        }
        Finding& finding = add_finding(findings, situation, AdviceKind::NarrowVector, stage,
                                       situation.pipeline.span_of(vector->scheduled.marked_by),
                                       fmt::format("the {} lanes of '{}' fill {} of a register's {} bytes",
                                                   vector->trips, stage.name, used, situation.processor.vector_bytes));
        finding.advice.place = vector->place;
        for (const RunningStage* inner : situation.stages_inside(vector->place)) {
            finding.lose(*inner, part_of(*inner, inner->cycles.work) *
                                     (1 - static_cast<double>(used) / situation.processor.vector_bytes));
        }
        const RunningLoop* outer = partner_of(situation, stage, *vector);
        const int lanes = situation.processor.lanes_of(stage.type);
        if (outer && outer->trips * vector->trips >= lanes) {
            const std::string summary = fmt::format("Use the natural width, which is {} lanes here", lanes);
            if (!vector->can_be_named()) {
                const Tail tail = split_behind(situation, stage, *vector)->tail_span || stage.is_update()
                                      ? Tail::GuardWithIf
                                      : Tail::Auto;
                finding.offer(
                    {{summary,
                      {move_on(stage, Move::Mark{outer->name, LoopKind::Vector, Move::natural_width, tail})}}});
            }
            finding.offer({{summary, {move_on(stage, Move::SetFactor{vector->name, lanes})}}});
        }
        finding.offer(other_vectors(situation, stage, *vector));
    }
}

} // namespace lw::advising
