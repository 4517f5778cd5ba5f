#include "engine/live/sizes/size_trial.h"

#include "engine/live/sizes/couplings.h"

#include <algorithm>
#include <unordered_set>

namespace lw {

/// A Check outside the prologue that only sizes and scalars decide, such as that of a `bound` inside a loop.
struct InnerCheck {
    StmtId stmt;
    /// The conditions around it, each with the value at which it is reached.
    std::vector<std::pair<Expr, bool>> guards;
};

namespace {

/// What an input must cover may depend on its own size, and need never settle.
constexpr int most_fitting_rounds = 4;

int64_t end_of(Axis axis) {
    return axis.min + axis.extent;
}

Axis hull_of(Axis a, Axis b) {
    const int64_t min = std::min(a.min, b.min);
    return {min, std::max(end_of(a), end_of(b)) - min};
}

void find_inner_checks(const SizeProblem& problem, InnerCheck at, std::vector<InnerCheck>& found) {
    const Ir& ir = *problem.pipeline.ir;
    const Stmt& stmt = ir[at.stmt];
    if (const auto* check = stmt.as<Check>()) {
        const auto varies = [&](Expr e) {
            return e->reads_memory || (e->op == Op::Var && ir[e->var()].role == VarRole::Loop);
        };
        if (std::ranges::count(problem.lowered.prologue, at.stmt) == 0 &&
            std::ranges::none_of(nodes_behind(ir, {check->condition}), varies)) {
            found.push_back(std::move(at));
        }
        return;
    }
    for (bool is_first = true; const StmtId child : children(stmt)) {
        InnerCheck inner{child, at.guards};
        if (const auto* branch = stmt.as<If>()) {
            inner.guards.emplace_back(branch->condition, std::exchange(is_first, false));
        }
        find_inner_checks(problem, std::move(inner), found);
    }
}

const std::vector<InnerCheck>& inner_checks_of(const SizeProblem& problem) {
    if (!problem.inner_checks) {
        std::vector<InnerCheck> found;
        find_inner_checks(problem, {problem.lowered.program}, found);
        problem.inner_checks = std::make_shared<const std::vector<InnerCheck>>(std::move(found));
    }
    return *problem.inner_checks;
}

} // namespace

SizeTrial::SizeTrial(const SizeProblem& problem, std::vector<Shape> outputs)
    : problem_(problem), rules_(problem), sizes_{.outputs = std::move(outputs)} {
    for (size_t input = 0; input < problem.inputs.size(); input++) {
        sizes_.inputs.push_back(problem.inputs[input] ? problem.inputs[input]->shape
                                                      : guessed_shape(problem, input, sizes_.outputs));
    }
    values_.emplace(evaluator_for(problem.pipeline, problem.scalars, sizes_));
    for (int round = 0; round < most_fitting_rounds; round++) {
        const Sizes before = sizes_;
        fit_generated_inputs(round == 0);
        rules_.obey(sizes_);
        if (sizes_ == before) {
            break;
        }
        values_.emplace(evaluator_for(problem.pipeline, problem.scalars, sizes_));
    }
}

void SizeTrial::fit_generated_inputs(bool may_shrink) {
    for (size_t input = 0; input < sizes_.inputs.size(); input++) {
        const std::optional<Shape> region = problem_.inputs[input] ? std::nullopt : needed(input);
        for (size_t dimension = 0; region && dimension < region->size(); dimension++) {
            Axis& axis = sizes_.inputs[input][dimension];
            const bool guessed =
                !estimate_of(problem_.pipeline, {input, dimension}) && !problem_.demanded.contains({input, dimension});
            axis = hull_of(guessed && may_shrink ? Axis{0, 1} : axis, (*region)[dimension]);
        }
    }
}

std::optional<Shape> SizeTrial::needed(size_t input) {
    return region_read(problem_, input, *values_);
}

int64_t SizeTrial::shortfall() {
    int64_t total = 0;
    for (size_t input = 0; input < sizes_.inputs.size(); input++) {
        const std::optional<Shape> region =
            problem_.inputs[input] || rules_.restricts_input(input) ? needed(input) : std::nullopt;
        for (size_t dimension = 0; region && dimension < region->size(); dimension++) {
            const Axis held = sizes_.inputs[input][dimension];
            total += hull_of(held, (*region)[dimension]).extent - held.extent;
        }
    }
    return total;
}

std::vector<StmtId> SizeTrial::failed_checks() {
    std::vector<StmtId> failed;
    for (const StmtId stmt : problem_.lowered.prologue) {
        if (values_->integer((*problem_.pipeline.ir)[stmt].as<Check>()->condition) == 0) {
            failed.push_back(stmt);
        }
    }
    return failed;
}

std::vector<StmtId> SizeTrial::foreseen_failures() {
    std::vector<StmtId> failed = failed_checks();
    for (const InnerCheck& check : inner_checks_of(problem_)) {
        const auto lets_it_run = [&](const auto& guard) { return values_->integer(guard.first) == int{guard.second}; };
        if (values_->integer((*problem_.pipeline.ir)[check.stmt].as<Check>()->condition) == 0 &&
            std::ranges::all_of(check.guards, lets_it_run)) {
            failed.push_back(check.stmt);
        }
    }
    return failed;
}

std::vector<BufferId> SizeTrial::overlapping() {
    const Pipeline& pipeline = problem_.pipeline;
    std::vector<BufferId> found;
    for (BufferId id{0}; !pipeline.constraints.empty() && id.index < pipeline.ir->buffers.size(); id.index++) {
        const BufferInfo& buffer = pipeline.ir->buffers[id];
        if ((buffer.kind == BufferKind::Input || buffer.kind == BufferKind::Output) &&
            overlaps(layout_of(buffer, *values_))) {
            found.push_back(id);
        }
    }
    return found;
}

size_t SizeTrial::unmet_conditions(Expr condition) {
    if (values_->integer(condition) != 0) {
        return 0;
    }
    if (condition->op != Op::And && condition->op != Op::Or) {
        return 1;
    }
    const size_t first = unmet_conditions(condition->args[0]);
    const size_t second = unmet_conditions(condition->args[1]);
    return condition->op == Op::And ? first + second : std::min(first, second);
}

size_t SizeTrial::fault_count() {
    size_t count = overlapping().size();
    for (const StmtId stmt : foreseen_failures()) {
        count += unmet_conditions((*problem_.pipeline.ir)[stmt].as<Check>()->condition);
    }
    return count;
}

std::vector<Expr> nodes_behind(const Ir& ir, std::vector<Expr> roots) {
    std::vector<Expr> nodes;
    std::unordered_set<Expr> seen;
    while (!roots.empty()) {
        const Expr e = roots.back();
        roots.pop_back();
        if (!e || !seen.insert(e).second) {
            continue;
        }
        nodes.push_back(e);
        roots.insert(roots.end(), e->args.begin(), e->args.end());
        if (e->op == Op::Var) {
            const Variable& variable = ir[e->var()];
            roots.insert(roots.end(), {variable.definition, variable.range.min, variable.range.max});
        }
    }
    return nodes;
}

} // namespace lw
