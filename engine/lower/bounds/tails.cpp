#include "engine/lower/bounds/tails.h"

#include <map>

namespace lw {
namespace {

bool tail_stays_inside(const Split& split, std::optional<int64_t> extent) {
    const auto factor = as_int(split.factor);
    if (split.tail == Tail::GuardWithIf || factor == 1) {
        return true;
    }
    return factor && extent && (split.tail == Tail::RoundUp ? *extent % *factor == 0 : *extent >= *factor);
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

std::vector<const LoopOrder::Step*> spilling_splits(const Pipeline& pipeline, FuncId func, size_t dimension,
                                                    std::optional<int64_t> extent) {
    std::vector<const LoopOrder::Step*> found;
    for (const StageId stage : pipeline.funcs[func].stages) {
        add_spilling(found, pipeline.stages[stage].order, pipeline.funcs[func].args[dimension], extent);
    }
    return found;
}

} // namespace lw
