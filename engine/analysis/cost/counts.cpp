#include "engine/analysis/cost/counts.h"

#include "engine/analysis/cost/memory.h"
#include "engine/analysis/cost/needs.h"
#include "engine/analysis/cost/tally.h"
#include "engine/analysis/marks.h"
#include "engine/base/cancel.h"

#include <algorithm>
#include <limits>
#include <set>
#include <unordered_set>

namespace lw {
namespace {

std::vector<Counts::Stage> stages_with_loops(const Pipeline& pipeline, const Lowered& lowered) {
    std::vector<Counts::Stage> stages;
    for (const StageId stage : computed_stages(pipeline, lowered)) {
        stages.push_back({stage, pipeline.stages[stage].func, pipeline.name_of(stage)});
    }
    return stages;
}

/// The node of each operation of its values.
std::vector<Expr> operations_of(const Stage& stage) {
    std::vector<Expr> operations;
    std::unordered_set<Expr> seen;
    for (const Expr value : stage.values) {
        for_each_value_node(
            value, [&](Expr e) { return seen.insert(e).second; },
            [&](Expr e) { operations.insert(operations.end(), operations_in(e), e); });
    }
    return operations;
}

/// At most how often a stage works out the value of an inlined Func, once what is shared, hoisted or folded is taken
/// off: as often as its busiest operation. One that only passes a value on has no such limit.
double most_evaluations(const Stage& definition, StageId consumer, const LanesByOrigin& lanes) {
    std::optional<double> most;
    for (const Expr e : operations_of(definition)) {
        const auto found = lanes.find({consumer, e->origin});
        most = std::max(most.value_or(0), found != lanes.end() ? found->second : 0);
    }
    return most.value_or(std::numeric_limits<double>::infinity());
}

/// A box may hold more than is asked for, as under a `where`, but what is needed is never more than what is computed.
double needed_of(const std::map<StageId, double>& needed, StageId stage, double points) {
    return needed.contains(stage) ? std::min(needed.at(stage), points) : 0;
}

void add_needs(const Pipeline& pipeline, const Lowered& lowered, Evaluator& values, const LanesByOrigin& lanes,
               const std::stop_token& stop, Counts& counts) {
    const std::map<StageId, double> needed = needed_points(pipeline, lowered.order, values);
    std::set<FuncId> with_loops;
    for (const Counts::Stage& stage : counts.stages) {
        with_loops.insert(stage.func);
    }
    const std::function is_inlined = [&](FuncId func) { return !with_loops.contains(func); };
    std::map<FuncId, Counts::Inlined> inlined;
    for (Counts::Stage& stage : counts.stages) {
        throw_if_stopped(stop);
        stage.needed = needed_of(needed, stage.stage, stage.points);
        for (const auto& [func, calls] : inlined_calls(pipeline, stage.stage, is_inlined)) {
            const Stage& definition = pipeline.stages[pipeline.funcs[func].stages.front()];
            inlined[func].points += std::min(stage.points * calls, most_evaluations(definition, stage.stage, lanes));
            inlined[func].consumers.push_back(stage.stage);
        }
    }
    for (const FuncId func : lowered.order) {
        if (const auto found = inlined.find(func); found != inlined.end()) {
            const StageId stage = pipeline.funcs[func].stages.front();
            Counts::Inlined& record = counts.inlined.emplace_back(std::move(found->second));
            record.func = func;
            record.name = pipeline.funcs[func].name;
            record.needed = needed_of(needed, stage, record.points);
            record.operations_per_point = static_cast<double>(operations_of(pipeline.stages[stage]).size());
        }
    }
}

} // namespace

const Counts::Stage* Counts::find(StageId stage) const {
    const auto found = std::ranges::find(stages, stage, &Stage::stage);
    return found != stages.end() ? &*found : nullptr;
}

double Counts::times(StmtId stmt) const {
    return stmt && stmt.index < std::ssize(executions) ? executions[stmt.index] : 0;
}

double Counts::recomputation() const {
    double points = 0;
    double needed = 0;
    const auto add = [&](const auto& each) {
        points += each.needed > 0 ? each.points : 0;
        needed += each.needed;
    };
    std::ranges::for_each(stages, add);
    for (const Inlined& func : inlined) {
        if (func.operations_per_point > 0) {
            add(func);
        }
    }
    return needed > 0 ? points / needed : 0;
}

Counts count_work(const Pipeline& pipeline, const Lowered& lowered, Evaluator& values, const CountOptions& options) {
    Executions executions = count_executions(*pipeline.ir, lowered.program, values, options.stop);
    Counts counts{.stages = stages_with_loops(pipeline, lowered), .exact = executions.exact};
    count_memory(*pipeline.ir, lowered.program, executions, options.threads, counts);
    const LanesByOrigin lanes =
        tally_work(pipeline, lowered, executions, options.totals_only ? nullptr : &values, counts);
    if (!options.totals_only) {
        add_needs(pipeline, lowered, values, lanes, options.stop, counts);
    }
    counts.executions = std::move(executions.times);
    return counts;
}

} // namespace lw
