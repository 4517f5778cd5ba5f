// A Func that is stored outside the loop in which it is computed is meant to slide, to fold, or both.

#include "engine/analysis/advice/remedies/loop_moves.h"
#include "engine/analysis/advice/remedies/placements.h"
#include "engine/analysis/advice/rules/rules.h"
#include "engine/analysis/advice/words.h"

#include <algorithm>
#include <bit>

namespace lw::advising {
namespace {

constexpr double least_repeats = 1.15;

const RunningStage* first_stage_of(const Situation& situation, FuncId func) {
    const RunningStage* stage = situation.find(situation.pipeline.funcs[func].stages.front());
    return stage && stage->production ? stage : nullptr;
}

/// Guards on the tails that may store outside their region, in the Func and in what it is computed for.
Remedies guarded_tails(const Situation& situation, const RunningStage& producer) {
    Remedies remedies;
    for (const bool is_own : {true, false}) {
        Moves moves;
        for (const RunningStage* stage :
             is_own ? situation.stages_of(producer.func) : situation.consumers_of(producer.func)) {
            for (const RunningLoop& loop : stage->loops) {
                const Split* split = split_behind(situation, *stage, loop);
                if (split && split->inner.var == loop.scheduled.var &&
                    (split->tail == Tail::RoundUp || split->tail == Tail::ShiftInwards)) {
                    moves.push_back(move_on(*stage, Move::SetTail{loop.name, Tail::GuardWithIf}));
                }
            }
        }
        if (!moves.empty()) {
            remedies.push_back(
                {fmt::format("Guard the tails of {}'{}'", is_own ? "" : "the consumer of ", producer.name),
                 std::move(moves)});
        }
    }
    return remedies;
}

Remedies without_store_level(const Situation& situation, FuncId func) {
    return {{fmt::format("Store '{}' where it is computed", situation.name_of(func)),
             {{{situation.name_of(func)}, Move::Store{{LoopLevel::Kind::Inline}}}}}};
}

/// The window has a size at these sizes and scalars, and `fold_storage` checks in each turn that it still fits.
Remedies explicit_fold(const Situation& situation, const RunningStage& stage) {
    const std::vector<Slide>& slides = situation.tree[stage.production].slides;
    const std::optional<int64_t> window = slides.empty() ? std::nullopt : situation.value_of(slides.back().window);
    if (!window || *window < 1) {
        return {};
    }
    const std::string& var = situation.ir[situation.pipeline.funcs[stage.func].args[slides.back().dimension]].name;
    const uint64_t factor = std::bit_ceil(static_cast<uint64_t>(*window));
    return {{fmt::format("Fold '{}' to {} in '{}', which a run then checks", stage.name, factor, var),
             {{{stage.handle.func}, Move::Call{"fold_storage", {var, std::to_string(factor)}}}}}};
}

} // namespace

void find_no_slide(const Situation& situation, Findings& findings) {
    for (const Declined& declined : situation.evidence.lowered.declined) {
        const RunningStage* stage = first_stage_of(situation, declined.func);
        if (declined.kind != Declined::Kind::Slide || !stage) {
            continue;
        }
        const Place& production = situation.tree[stage->production];
        const double repeats = stage->counts->recomputation() / tail_overwork(situation, *stage);
        const bool gains_nothing = production.slides.empty() && situation.tree[production.storage].folds.empty();
        if (repeats < least_repeats && !gains_nothing) {
            continue;
        }
        const std::string message = repeats < least_repeats ? declined.reason
                                                            : fmt::format("{}. Each point is computed {} times",
                                                                          declined.reason, amount_text(repeats));
        Finding& finding = add_finding(findings, situation, AdviceKind::NoSlide, *stage,
                                       situation.pipeline.span_of(declined.directive), message);
        finding.standing = production.slides.empty() ? Finding::Standing::Certain : Finding::Standing::Estimated;
        for (const RunningStage* repeated : situation.stages_of(declined.func)) {
            finding.lose(*repeated, repeats > 1 ? 1 - 1 / repeats : 0);
        }
        if (repeats >= least_repeats) {
            finding.offer(guarded_tails(situation, *stage));
        }
        finding.offer(without_store_level(situation, declined.func));
        if (repeats >= least_repeats) {
            finding.offer(placements(situation, {declined.func}));
        }
    }
}

void find_no_fold(const Situation& situation, Findings& findings) {
    for (const Declined& declined : situation.evidence.lowered.declined) {
        const RunningStage* stage = first_stage_of(situation, declined.func);
        if (declined.kind != Declined::Kind::Fold || !stage || !declined.directive) {
            continue;
        }
        const Place& storage = situation.tree[situation.tree[stage->production].storage];
        const double bytes = situation.bytes_of(declined.func);
        if (bytes <= situation.processor.first_cache_bytes || !storage.folds.empty() ||
            storage.parent == situation.tree[stage->production].level) {
            continue;
        }
        Finding& finding =
            add_finding(findings, situation, AdviceKind::NoFold, *stage, situation.pipeline.span_of(declined.directive),
                        fmt::format("{}. It takes {}", declined.reason, size_text(bytes)));
        finding.standing = Finding::Standing::Certain;
        lose_traffic(finding, situation, declined.func);
        finding.offer(explicit_fold(situation, *stage));
        finding.offer(without_store_level(situation, declined.func));
        finding.offer(placements(situation, {declined.func}));
    }
}

} // namespace lw::advising
