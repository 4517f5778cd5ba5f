#include "engine/analysis/cost/needs.h"

#include "engine/analysis/cost/numbering.h"
#include "engine/analysis/cost/reach.h"
#include "engine/ir/rewrite.h"
#include "engine/pipeline/pipeline.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

namespace lw {
namespace {

class NeedFinder {
public:
    NeedFinder(const Pipeline& pipeline, Evaluator& values) : pipeline_(pipeline), values_(values) {}

    std::map<StageId, double> find(std::span<const FuncId> order) {
        for (const Output& output : pipeline_.outputs) {
            ReachBox box;
            for (const BufferInfo::Dimension& dimension : pipeline_.ir->buffers[output.buffers.front()].dimensions) {
                box.push_back(reach_of({dimension.min, dimension.extent}));
            }
            widen(boxes_[output.func], box);
        }
        for (const FuncId func : std::views::reverse(order)) {
            for (const StageId stage : std::views::reverse(pipeline_.funcs[func].stages)) {
                if (boxes_[func]) {
                    add_stage(stage);
                }
            }
        }
        return std::move(needed_);
    }

private:
    using Scope = std::map<VarId, Reach>;

    Reach reach_of(const Range& range) {
        const std::optional<int64_t> min = values_.integer(range.min);
        const std::optional<int64_t> extent = values_.integer(range.extent);
        return min && extent ? Reach{static_cast<double>(*min), static_cast<double>(*min + *extent - 1)}
                             : reach_of_type(Type::index());
    }

    Scope scope_of(const Stage& stage) {
        Scope scope;
        for (const ReductionVar& each : stage.domain) {
            scope[each.var] = reach_of(each.range);
        }
        for (size_t d = 0; d < stage.args.size(); d++) {
            if (const VarId var = pipeline_.funcs[stage.func].args[d]; is_bare(stage.args[d], var)) {
                scope[var] = (*boxes_[stage.func])[d];
            }
        }
        return scope;
    }

    ReachFinder finder_for(const Scope& scope) {
        return {values_, [this, &scope](Expr e) -> std::optional<Reach> {
                    if (e->op == Op::Call) {
                        return values_of(e);
                    }
                    const auto found = e->op == Op::Var ? scope.find(e->var()) : scope.end();
                    return found != scope.end() ? std::optional(found->second) : std::nullopt;
                }};
    }

    /// A Func that ends in a clamp bounds the coordinates that are made of it.
    Reach values_of(Expr call) {
        const Func& callee = pipeline_.funcs[call->func()];
        if (callee.stages.size() != 1) {
            return reach_of_type(call->type);
        }
        if (!func_values_.contains(call->payload)) {
            const Scope none;
            const Reach found = finder_for(none)(pipeline_.stages[callee.stages.front()].values[call->element()]);
            func_values_[call->payload] = found;
        }
        return func_values_[call->payload];
    }

    void add_stage(StageId id) {
        const Stage& stage = pipeline_.stages[id];
        const Scope scope = scope_of(stage);
        ReachBox sides;
        std::ranges::copy(std::views::values(scope), std::back_inserter(sides));
        const double points = volume(sides);
        if (points == 0) {
            return;
        }
        ReachFinder finder = finder_for(scope);
        size_t stores = 1;
        for_each_node(expressions_of(stage), [&](Expr e) {
            stores = e->op == Op::Several ? e->args.size() : stores;
            if (e->op == Op::Call) {
                widen(boxes_[e->func()], finder(e->args));
            }
        });
        widen(boxes_[stage.func], finder(stage.args));
        if (std::isfinite(points)) {
            needed_[id] = points * static_cast<double>(stores);
        }
    }

    const Pipeline& pipeline_;
    Evaluator& values_;
    std::map<FuncId, std::optional<ReachBox>> boxes_;
    /// By the payload of a Call.
    std::map<int64_t, Reach> func_values_;
    std::map<StageId, double> needed_;
};

class CallCounter {
public:
    CallCounter(const Pipeline& pipeline, const std::function<bool(FuncId)>& is_inlined)
        : pipeline_(pipeline), is_inlined_(is_inlined) {}

    std::map<FuncId, int> count(StageId stage) {
        Frame frame;
        for (const Expr e : expressions_of(pipeline_.stages[stage])) {
            number_of(e, frame);
        }
        return std::move(calls_);
    }

private:
    struct Frame {
        std::map<VarId, uint64_t> args;
        std::unordered_map<Expr, uint64_t> known;
    };

    uint64_t number_of(Expr e, Frame& frame) {
        if (e->op == Op::Var) {
            const auto found = frame.args.find(e->var());
            return found != frame.args.end() ? found->second : number_of_node(e, {});
        }
        if (const auto found = frame.known.find(e); found != frame.known.end()) {
            return found->second;
        }
        std::vector<uint64_t> operands(e->args.size());
        std::ranges::transform(e->args, operands.begin(), [&](Expr operand) { return number_of(operand, frame); });
        if (e->op == Op::Call && is_inlined_(e->func())) {
            follow(e, operands);
        }
        return frame.known[e] = number_of_node(e, operands);
    }

    void follow(Expr call, std::span<const uint64_t> coordinates) {
        const uint64_t point = hash_of_numbers(call->func().index, coordinates);
        if (points_.insert(point).second) {
            calls_[call->func()]++;
        }
        if (followed_.insert({point, call->element()}).second) {
            const Func& callee = pipeline_.funcs[call->func()];
            Frame inside;
            for (size_t d = 0; d < coordinates.size(); d++) {
                inside.args[callee.args[d]] = coordinates[d];
            }
            number_of(pipeline_.stages[callee.stages.front()].values[call->element()], inside);
        }
    }

    const Pipeline& pipeline_;
    const std::function<bool(FuncId)>& is_inlined_;
    std::set<uint64_t> points_;
    /// With the element of a Tuple.
    std::set<std::pair<uint64_t, int>> followed_;
    std::map<FuncId, int> calls_;
};

} // namespace

std::map<StageId, double> needed_points(const Pipeline& pipeline, std::span<const FuncId> order, Evaluator& values) {
    return NeedFinder(pipeline, values).find(order);
}

std::map<FuncId, int> inlined_calls(const Pipeline& pipeline, StageId stage,
                                    const std::function<bool(FuncId)>& is_inlined) {
    return CallCounter(pipeline, is_inlined).count(stage);
}

} // namespace lw
