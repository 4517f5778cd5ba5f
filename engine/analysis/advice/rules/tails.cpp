#include "engine/analysis/advice/remedies/loop_moves.h"
#include "engine/analysis/advice/rules/rules.h"
#include "engine/analysis/advice/words.h"

#include <algorithm>
#include <bit>

namespace lw::advising {
namespace {

/// A split at the current sizes.
struct SizedSplit {
    const Split* split;
    DirectiveId directive;
    int64_t extent = 0;
    int64_t factor = 0;

    int64_t turns() const { return (extent + factor - 1) / factor; }
    double padding() const { return static_cast<double>(turns() * factor) / static_cast<double>(extent); }
    bool is_guarded() const {
        return split->tail == Tail::GuardWithIf || split->tail == Tail::Predicate ||
               split->tail == Tail::PredicateStores;
    }
};

std::map<VarId, int64_t> first_extents(const Situation& situation, const RunningStage& stage) {
    std::map<VarId, int64_t> extents;
    const std::vector<VarId>& args = situation.pipeline.funcs[stage.func].args;
    for (size_t d = 0; d < args.size() && stage.production; d++) {
        extents[args[d]] = situation.value_of(situation.tree[stage.production].region[d].extent).value_or(0);
    }
    for (const ReductionVar& rvar : situation.pipeline.stages[stage.variant].domain) {
        extents[rvar.var] = situation.value_of(rvar.range.extent).value_or(0);
    }
    return extents;
}

/// Those that do not divide.
std::vector<SizedSplit> uneven_splits(const Situation& situation, const RunningStage& stage) {
    std::map<VarId, int64_t> extents = first_extents(situation, stage);
    std::vector<SizedSplit> found;
    for (const LoopOrder::Step& step : situation.pipeline.stages[stage.variant].order.steps) {
        if (const auto* split = std::get_if<Split>(&step.action)) {
            const SizedSplit sized{split, step.directive, extents[split->old.var],
                                   std::max<int64_t>(situation.value_of(split->factor).value_or(1), 1)};
            extents[split->outer.var] = sized.turns();
            extents[split->inner.var] = sized.factor;
            if (sized.extent > 0 && sized.extent % sized.factor != 0) {
                found.push_back(sized);
            }
        } else if (const auto* fuse = std::get_if<Fuse>(&step.action)) {
            extents[fuse->fused.var] = extents[fuse->inner.var] * extents[fuse->outer.var];
        } else {
            extents[std::get<Rename>(step.action).name.var] = extents[std::get<Rename>(step.action).old.var];
        }
    }
    return found;
}

/// The part of the stage's work that this split's tail wastes.
double tail_waste(const RunningStage& stage, const SizedSplit& sized) {
    const auto inner = std::ranges::find(stage.loops, sized.split->inner.var,
                                         [](const RunningLoop& loop) { return loop.scheduled.var; });
    const LoopKind kind = inner == stage.loops.end() ? LoopKind::Serial : inner->kind;
    if (!sized.is_guarded() || is_gpu(kind)) {
        return 1 - 1 / sized.padding();
    }
    if (kind != LoopKind::Vector) {
        return 0;
    }
    const double scalar_steps = stage.counts->points - stage.counts->vector_points;
    return std::max(1 - 1 / sized.padding(),
                    scalar_steps / std::max(stage.counts->steps, 1.0) * (1 - 1 / static_cast<double>(sized.factor)));
}

std::string tail_text(const Situation& situation, const RunningStage& stage, const SizedSplit& sized) {
    const std::string start = fmt::format("'{}' splits {} turns of '{}' by {}", stage.name, sized.extent,
                                          situation.ir[sized.split->old.var].name, sized.factor);
    if (!sized.is_guarded()) {
        return fmt::format("{}, so it computes {}", start, sized.turns() * sized.factor);
    }
    const bool is_scalar = !stage.is_on_device() && stage.counts->vector_points < stage.counts->points;
    return is_scalar ? fmt::format("{}, and computes the last {} one at a time", start, sized.extent % sized.factor)
                     : fmt::format("{}, so {} of the last {} have nothing to do", start,
                                   sized.factor - sized.extent % sized.factor, sized.factor);
}

Remedies tail_remedies(const Situation& situation, const RunningStage& stage, const SizedSplit& sized) {
    const std::string& loop = situation.ir[sized.split->inner.var].name;
    Remedies remedies;
    const auto offer_tail = [&](Tail tail, std::string summary) {
        remedies.push_back({std::move(summary), {move_on(stage, Move::SetTail{loop, tail})}});
    };
    if (!sized.is_guarded()) {
        offer_tail(Tail::GuardWithIf, "Guard the tail, so that it computes only what is asked for");
    } else if (stage.is_update()) {
        offer_tail(Tail::RoundUp, "Round the tail up to a whole vector");
    } else if (sized.extent > sized.factor) {
        offer_tail(Tail::ShiftInwards, "Shift the tail inwards, so that it is a whole vector");
    }
    const auto fitting = static_cast<int64_t>(std::bit_floor<uint64_t>(std::min(sized.extent, sized.factor - 1)));
    for (int64_t factor = fitting; factor >= 2 && factor * 4 >= fitting; factor /= 2) {
        remedies.push_back({fmt::format("Split by {}, which leaves less over", factor),
                            {move_on(stage, Move::SetFactor{loop, factor})}});
    }
    return remedies;
}

} // namespace

double tail_overwork(const Situation& situation, const RunningStage& stage) {
    double overwork = 1;
    for (const SizedSplit& sized : uneven_splits(situation, stage)) {
        overwork *= sized.is_guarded() ? 1 : sized.padding();
    }
    return overwork;
}

void find_tails(const Situation& situation, Findings& findings) {
    for (const RunningStage& stage : situation.stages) {
        const std::vector<SizedSplit> splits = uneven_splits(situation, stage);
        const auto worst =
            std::ranges::max_element(splits, {}, [&](const SizedSplit& sized) { return tail_waste(stage, sized); });
        // A block is rounded up to whole warps whatever the schedule says.
        if (worst == splits.end() || tail_waste(stage, *worst) < (stage.is_on_device() ? 0.5 : 0.25)) {
            continue;
        }
        Finding& finding =
            add_finding(findings, situation, AdviceKind::Tail, stage, situation.pipeline.span_of(worst->directive),
                        tail_text(situation, stage, *worst));
        finding.lose(stage, tail_waste(stage, *worst) * part_of(stage, stage.cycles.computing()));
        finding.offer(tail_remedies(situation, stage, *worst));
    }
}

} // namespace lw::advising
