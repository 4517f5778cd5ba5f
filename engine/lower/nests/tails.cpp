#include "engine/lower/nests/tails.h"

#include <map>

namespace lw {
namespace {

bool tail_stays_inside(const Split& split, std::optional<int64_t> extent) {
    const auto factor = as_int(split.factor);
    if (overrun_of(split.tail) == Overrun::None || factor == 1) {
        return true;
    }
    return factor && extent && (overrun_of(split.tail) == Overrun::Above ? *extent % *factor == 0 : *extent >= *factor);
}

void add_spilling(std::vector<const LoopOrder::Step*>& found, const LoopOrder& order, VarId var,
                  std::optional<int64_t> extent) {
    // The loops that come from the Var, with their extents where those are known.
    std::map<VarId, std::optional<int64_t>> descendants{{var, extent}};
    for (const LoopOrder::Step& step : order.steps) {
        if (const auto* fuse = std::get_if<Fuse>(&step.action)) {
            if (descendants.erase(fuse->inner.var) + descendants.erase(fuse->outer.var) > 0) {
                descendants[fuse->fused.var] = {};
            }
            continue;
        }
        if (const auto* rename = std::get_if<Rename>(&step.action)) {
            if (const auto old = descendants.extract(rename->old.var)) {
                descendants[rename->name.var] = old.mapped();
            }
            continue;
        }
        const auto& split = std::get<Split>(step.action);
        if (const auto old = descendants.extract(split.old.var)) {
            if (!tail_stays_inside(split, old.mapped())) {
                found.push_back(&step);
            }
            descendants[split.outer.var] = {};
            descendants[split.inner.var] = as_int(split.factor);
        }
    }
}

} // namespace

Overrun overrun_of(Tail tail) {
    switch (tail) {
    case Tail::RoundUp:
    case Tail::RoundUpAndBlend:
    case Tail::PredicateLoads:
        return Overrun::Above;
    case Tail::ShiftInwards:
    case Tail::ShiftInwardsAndBlend:
        return Overrun::Below;
    default:
        return Overrun::None;
    }
}

std::vector<const LoopOrder::Step*> spilling_splits(const Pipeline& pipeline, FuncId func, size_t dimension,
                                                    std::optional<int64_t> extent) {
    std::vector<const LoopOrder::Step*> found;
    for (const StageId stage : pipeline.funcs[func].stages) {
        for (const StageId variant : variants_of(pipeline, stage)) {
            add_spilling(found, pipeline.stages[variant].order, pipeline.funcs[func].args[dimension], extent);
        }
    }
    return found;
}

} // namespace lw
