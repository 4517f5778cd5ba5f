#include "engine/front/library/programs/needs.h"

#include "engine/pipeline/algorithm/algorithm.h"
#include "engine/pipeline/schedule/rewind.h"

#include <algorithm>

namespace lw::front {
namespace {

void add_stage_expressions(const Stage& stage, std::vector<Expr>& all) {
    std::ranges::copy(expressions_of(stage), std::back_inserter(all));
    for (const ReductionVar& rvar : stage.domain) {
        all.insert(all.end(), {rvar.range.min, rvar.range.extent});
    }
    for (const LoopOrder::Step& step : stage.order.steps) {
        if (const auto* split = std::get_if<Split>(&step.action)) {
            all.push_back(split->factor);
        }
    }
    std::ranges::transform(stage.specializations, std::back_inserter(all), &Stage::Specialization::condition);
    for (const Stage::Prefetching& prefetch : stage.prefetches) {
        all.push_back(prefetch.ahead.offset);
    }
}

/// Some are undefined.
std::vector<Expr> expressions_of_func(const Pipeline& pipeline, const Func& func) {
    std::vector<Expr> all{func.ring_buffer.value};
    for (const StageId general : func.stages) {
        for (const StageId stage : variants_of(pipeline, general)) {
            add_stage_expressions(pipeline.stages[stage], all);
        }
    }
    for (const Func::FixedBound& bound : func.bounds) {
        all.insert(all.end(), {bound.range.min, bound.range.extent, bound.modulus, bound.remainder});
    }
    for (const Func::StorageDimension& dimension : func.storage) {
        all.insert(all.end(), {dimension.alignment.value, dimension.bound.value, dimension.fold.value});
    }
    if (func.memoized_by) {
        all.push_back(std::get<Memoize>(pipeline.directives[func.memoized_by].action).eviction_key);
    }
    return all;
}

class NeedsFinder {
public:
    explicit NeedsFinder(const Pipeline& pipeline) : pipeline_(pipeline), ir_(*pipeline.ir) {
        for (BufferId id{0}; id.index < ir_.buffers.size(); id.index++) {
            for (const BufferInfo::Dimension& dimension : ir_.buffers[id].dimensions) {
                for (const Expr e : {dimension.min, dimension.extent, dimension.stride}) {
                    if (e->op == Op::Var) {
                        owners_[e->var()] = id;
                    }
                }
            }
        }
    }

    Needs find(const std::vector<FuncId>& outputs, std::span<const Expr> conditions) {
        std::ranges::for_each(outputs, [&](FuncId func) { add(func); });
        waiting_.assign(conditions.begin(), conditions.end());
        add_constraints([&](BufferId buffer) { return std::ranges::count(outputs, ir_.buffers[buffer].func) > 0; });
        while (!waiting_.empty() || !waiting_funcs_.empty()) {
            for (const FuncId func : std::exchange(waiting_funcs_, {})) {
                open(pipeline_.funcs[func]);
            }
            std::erase_if(waiting_, [](Expr e) { return !e; });
            std::ranges::for_each(nodes_under(std::exchange(waiting_, {})), [&](Expr e) { meet(e); });
        }
        return std::move(needs_);
    }

private:
    void add(FuncId func) {
        if (needs_.funcs.insert(func).second) {
            waiting_funcs_.push_back(func);
        }
    }

    void add(BufferId buffer) {
        if (ir_.buffers[buffer].kind == BufferKind::Output || !needs_.buffers.insert(buffer).second) {
            return;
        }
        add_constraints([&](BufferId constrained) { return constrained == buffer; });
        for (FuncId func{0}; func.index < pipeline_.funcs.size(); func.index++) {
            if (pipeline_.funcs[func].input == buffer) {
                add(func);
            }
        }
    }

    void add_constraints(const std::function<bool(BufferId)>& is_wanted) {
        for (const Constraint& constraint : pipeline_.constraints) {
            if (const auto owner = owners_.find(constraint.var); owner != owners_.end() && is_wanted(owner->second)) {
                waiting_.push_back(constraint.value);
            }
        }
    }

    void open(const Func& func) {
        std::ranges::copy(expressions_of_func(pipeline_, func), std::back_inserter(waiting_));
        // Nothing calls a wrapper until the schedule is finished.
        for (const DirectiveId wrap : func.wrapped_by) {
            add(func_made_by(pipeline_.directives[wrap]));
        }
    }

    void meet(Expr e) {
        needs_.prints |= e->op == Op::Print;
        if (e->op == Op::Call) {
            add(e->func());
        } else if (e->op == Op::Load) {
            add(e->buffer());
        } else if (e->op == Op::Var && ir_[e->var()].role == VarRole::Scalar) {
            needs_.scalars.insert(e->var());
        } else if (e->op == Op::Var && owners_.contains(e->var())) {
            add(owners_[e->var()]);
        }
    }

    const Pipeline& pipeline_;
    const Ir& ir_;
    /// Of each Shape variable.
    std::unordered_map<VarId, BufferId> owners_;
    std::vector<Expr> waiting_;
    std::vector<FuncId> waiting_funcs_;
    Needs needs_;
};

} // namespace

Needs needs_of(const Pipeline& pipeline, const std::vector<FuncId>& outputs, std::span<const Expr> conditions) {
    return NeedsFinder(pipeline).find(outputs, conditions);
}

} // namespace lw::front
