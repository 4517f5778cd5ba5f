#include "engine/analysis/listing/bound_trace.h"

#include "engine/ir/linear.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <ranges>

namespace lw {
namespace {

using MaybeIndex = std::optional<int64_t>;

Expr end_of(const Interval& interval, BoundEnd end) {
    return end == BoundEnd::Min ? interval.min : interval.max;
}

BoundEnd other_end(BoundEnd end) {
    return end == BoundEnd::Min ? BoundEnd::Max : BoundEnd::Min;
}

/// What is known lies beyond what is not.
bool lies_beyond(MaybeIndex a, MaybeIndex b, BoundEnd end) {
    return a && (!b || (end == BoundEnd::Min ? *a < *b : *a > *b));
}

std::vector<Expr> calls_in(std::span<const Expr> roots, FuncId func) {
    std::vector<Expr> calls;
    for_each_node(roots, [&](Expr e) {
        if (e->op == Op::Call && e->func() == func) {
            calls.push_back(e);
        }
    });
    return calls;
}

/// How far one access reaches, and which end of which of the reader's variables takes it there.
struct AccessReach {
    Expr call;
    MaybeIndex value;
    int driver = -1;
    BoundEnd driver_end = BoundEnd::Max;
};

class BoundTracer {
public:
    BoundTracer(LoweredReading& reading, PlaceId level)
        : pipeline_(reading.pipeline), lowered_(reading.lowered), tree_(lowered_.tree), values_(reading.values),
          level_(level) {}

    /// Appends the links that lead to an end of `region.whole`.
    void trace(const BoundsTrail::Region& region, int dimension, BoundEnd end, BoundChain& chain) {
        const FuncId id = tree_[region.production].func;
        const Func& func = pipeline_.funcs[id];
        const MaybeIndex asked = value_of(region.asked[dimension], end);
        const BoundsTrail::Read* read = deciding_read(region, dimension, end);
        const bool is_output = level_ == root_place && pipeline_.output_of(id);
        if (read && (!is_output || value_of(read->region[dimension], end) == asked)) {
            trace_read(*read, dimension, end, chain);
        } else {
            chain.push_back({BoundLink::Kind::Output, id, func.args[dimension], asked, func.stages.back()});
            chain.back().end = end;
        }
        BoundLink widened{BoundLink::Kind::Widened, id, func.args[dimension], value_of(region.whole[dimension], end),
                          func.stages.front()};
        for (const Func::FixedBound& bound : func.bounds) {
            if (bound.dimension == dimension) {
                widened.origins.push_back(pipeline_.directives[bound.directive].origin);
            }
        }
        if (!widened.origins.empty()) {
            chain.push_back(std::move(widened));
        }
    }

private:
    MaybeIndex value_of(const Interval& interval, BoundEnd end) { return values_.integer(end_of(interval, end)); }

    /// A reader in a specialization that is not taken may ask for more than the region has.
    const BoundsTrail::Read* deciding_read(const BoundsTrail::Region& region, int dimension, BoundEnd end) {
        const MaybeIndex asked = value_of(region.asked[dimension], end);
        const BoundsTrail::Read* best = nullptr;
        for (const BoundsTrail::Read& read : lowered_.trail->reads) {
            if (read.level != level_ || read.production != region.production) {
                continue;
            }
            const MaybeIndex value = value_of(read.region[dimension], end);
            if (value == asked && is_taken(read.point)) {
                return &read;
            }
            if (!best || lies_beyond(value, value_of(best->region[dimension], end), end)) {
                best = &read;
            }
        }
        return best;
    }

    bool is_taken(PlaceId place) {
        for (; place != level_; place = tree_[place].parent) {
            if (tree_[place].condition && values_.integer(tree_[place].condition) == 0) {
                return false;
            }
        }
        return true;
    }

    void trace_read(const BoundsTrail::Read& read, int dimension, BoundEnd end, BoundChain& chain) {
        const FuncId producer = tree_[read.production].func;
        const StageId stage = tree_[read.point].stage;
        const AccessReach access = deciding_access(read, dimension, end);
        const Expr index = access.call->args[dimension];
        if (access.driver >= 0) {
            trace_domain(read, access.driver, access.driver_end, chain);
        }
        chain.push_back({.func = producer,
                         .var = pipeline_.funcs[producer].args[dimension],
                         .value = value_of(read.region[dimension], end),
                         .stage = stage,
                         .origins = {access.call->origin},
                         .is_offset = access.driver >= 0 && (index->op == Op::Var || is_offset(index)),
                         .depends_on_data = index->reads_memory,
                         .through = inlined_func_with(access.call)});
    }

    AccessReach deciding_access(const BoundsTrail::Read& read, int dimension, BoundEnd end) {
        StageBody body = lowered_.trail->bodies.at(tree_[read.point].stage);
        std::vector<Expr> roots;
        std::ranges::transform(expression_fields(body), std::back_inserter(roots), [](const Expr* e) { return *e; });
        AccessReach best;
        AccessReach unknown;
        for (const Expr call : calls_in(roots, tree_[read.production].func)) {
            AccessReach reach = reach_of(call->args[dimension], body, read.domain, end);
            reach.call = call;
            unknown = reach.value ? unknown : AccessReach{call};
            best = !best.call || lies_beyond(reach.value, best.value, end) ? reach : best;
        }
        return unknown.call && (!best.value || best.value != value_of(read.region[dimension], end)) ? unknown : best;
    }

    /// Tries both ends of each variable in turn. The RVars come first, so a Var is the driver if there is one.
    AccessReach reach_of(Expr index, const StageBody& body, const Box& domain, BoundEnd end) {
        Evaluator trial = values_;
        const auto try_end = [&](size_t i, BoundEnd which) {
            trial.set(body.vars[i].second, Scalar::from_int(Type::index(), value_of(domain[i], which).value_or(0)));
            return trial.integer(index);
        };
        std::vector<size_t> used;
        for (size_t i = 0; i < domain.size(); i++) {
            if (Dependence(body.vars[i].second)(index)) {
                used.push_back(i);
                try_end(i, end);
            }
        }
        AccessReach reach{.value = trial.integer(index)};
        for (const size_t i : used) {
            reach.driver = static_cast<int>(i);
            reach.driver_end = lies_beyond(try_end(i, other_end(end)), reach.value, end) ? other_end(end) : end;
            reach.value = try_end(i, reach.driver_end);
        }
        return reach;
    }

    FuncId inlined_func_with(Expr call) const {
        const auto has_origin = [&](Expr written) { return written->origin == call->origin; };
        for (const FuncId func : lowered_.order) {
            const StageId stage = pipeline_.funcs[func].stages.front();
            if (!lowered_.trail->bodies.contains(stage) &&
                std::ranges::any_of(calls_in(pipeline_.stages[stage].values, call->func()), has_origin)) {
                return func;
            }
        }
        return {};
    }

    /// Appends the links that lead to an end of one of the reader's variables.
    void trace_domain(const BoundsTrail::Read& read, int driver, BoundEnd end, BoundChain& chain) {
        const Place& point = tree_[read.point];
        const StageBody& body = lowered_.trail->bodies.at(point.stage);
        const VarId var = body.vars[driver].first;
        BoundLink link{BoundLink::Kind::Turn, point.func, var, value_of(read.domain[driver], end), point.stage};
        const BoundsTrail::Region* region = region_at(lowered_, level_, production_around(tree_, read.point));
        if (!region) {
            link.origins = splits_outside(point.stage, var);
        } else if (driver < std::ssize(body.domain)) {
            link.kind = BoundLink::Kind::Reduction;
            link.origins = {(*pipeline_.ir)[var].origin};
        } else {
            const std::vector<VarId>& args = pipeline_.funcs[point.func].args;
            trace(*region, static_cast<int>(std::ranges::find(args, var) - args.begin()), end, chain);
            if (chain.back().value == link.value) {
                return;
            }
            link.kind = BoundLink::Kind::Updates;
            link.origins = {pipeline_.stages[pipeline_.funcs[point.func].stages.back()].origin};
        }
        link.end = end;
        chain.push_back(std::move(link));
    }

    /// Those that made the stage's loops along a Var that are the level or lie outside it.
    std::vector<OriginId> splits_outside(StageId stage, VarId var) const {
        std::vector<OriginId> origins;
        for (PlaceId at = level_; at && tree_[at].stage == stage; at = tree_[at].parent) {
            const LoopDescent descent =
                tree_[at].kind == PlaceKind::Loop ? descent_of(pipeline_.stages[stage], tree_[at].name) : LoopDescent();
            for (const DirectiveId directive : descent.directives) {
                const OriginId origin = pipeline_.directives[directive].origin;
                if (descent.var == var && std::ranges::count(origins, origin) == 0) {
                    origins.push_back(origin);
                }
            }
        }
        return origins;
    }

    const Pipeline& pipeline_;
    const Lowered& lowered_;
    const LoopTree& tree_;
    Evaluator& values_;
    PlaceId level_;
};

} // namespace

const BoundsTrail::Region* region_at(const Lowered& lowered, PlaceId level, PlaceId production) {
    const auto found = std::ranges::find_if(lowered.trail->regions, [&](const BoundsTrail::Region& region) {
        return region.level == level && region.production == production;
    });
    return found != lowered.trail->regions.end() ? &*found : nullptr;
}

BoundChain trace_bound(LoweredReading& reading, const BoundsTrail::Region& region, int dimension, BoundEnd end,
                       bool fresh) {
    BoundChain chain;
    BoundTracer(reading, region.level).trace(region, dimension, end, chain);
    if (fresh && region.fresh[dimension] != region.whole[dimension]) {
        const Place& production = reading.lowered.tree[region.production];
        const Func& func = reading.pipeline.funcs[production.func];
        chain.push_back({BoundLink::Kind::Slid, production.func, func.args[dimension],
                         reading.values.integer(end_of(region.fresh[dimension], end)), production.stage});
        if (!production.slides.empty() && func.store.directive) {
            chain.back().origins = {reading.pipeline.directives[func.store.directive].origin};
        }
    }
    return chain;
}

PlaceId production_around(const LoopTree& tree, PlaceId place) {
    const FuncId func = tree[place].func;
    while (place && (tree[place].kind != PlaceKind::Production || tree[place].func != func)) {
        place = tree[place].parent;
    }
    return place;
}

LoopDescent descent_of(const Stage& stage, VarId loop) {
    LoopDescent descent{loop};
    for (const LoopOrder::Step& step : std::views::reverse(stage.order.steps)) {
        const auto* split = std::get_if<Split>(&step.action);
        const auto* fuse = std::get_if<Fuse>(&step.action);
        const auto* rename = std::get_if<Rename>(&step.action);
        if (split && (split->outer.var == descent.var || split->inner.var == descent.var)) {
            descent.var = split->old.var;
        } else if (fuse && fuse->fused.var == descent.var) {
            descent.var = {};
        } else if (rename && rename->name.var == descent.var) {
            descent.var = rename->old.var;
        } else {
            continue;
        }
        if (step.directive) {
            descent.directives.insert(descent.directives.begin(), step.directive);
        }
    }
    return descent;
}

} // namespace lw
