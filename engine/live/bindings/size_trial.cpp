#include "engine/live/bindings/size_trial.h"

#include <algorithm>
#include <array>

namespace lw {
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

} // namespace

int64_t default_extent(size_t dimension) {
    constexpr std::array<int64_t, 3> picture{1024, 768, 3};
    return dimension < picture.size() ? picture[dimension] : 1;
}

std::optional<Axis> estimate_of(const Estimates& estimates, size_t dimension) {
    if (dimension >= estimates.size() || !estimates[dimension] || estimates[dimension]->extent < 1) {
        return std::nullopt;
    }
    return Axis{estimates[dimension]->min, estimates[dimension]->extent};
}

SizeTrial::SizeTrial(const SizeProblem& problem, std::vector<Shape> outputs)
    : problem_(problem), rules_(problem), sizes_{.outputs = std::move(outputs)} {
    for (size_t input = 0; input < problem.inputs.size(); input++) {
        sizes_.inputs.push_back(problem.inputs[input] ? problem.inputs[input]->shape : first_guess(input));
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

Shape SizeTrial::first_guess(size_t input) const {
    const BufferInput& declared = problem_.pipeline.buffer_inputs[input];
    const Shape& output = sizes_.outputs.front();
    Shape shape;
    for (size_t dimension = 0; dimension < problem_.pipeline.ir->buffers[declared.buffer].dimensions.size();
         dimension++) {
        const Axis guess{0, dimension < output.size() ? output[dimension].extent : default_extent(dimension)};
        shape.push_back(estimate_of(declared.estimates, dimension).value_or(guess));
    }
    return shape;
}

void SizeTrial::fit_generated_inputs(bool may_shrink) {
    for (size_t input = 0; input < sizes_.inputs.size(); input++) {
        const std::optional<Shape> region = problem_.inputs[input] ? std::nullopt : needed(input);
        for (size_t dimension = 0; region && dimension < region->size(); dimension++) {
            Axis& axis = sizes_.inputs[input][dimension];
            const bool guessed = !estimate_of(problem_.pipeline.buffer_inputs[input].estimates, dimension);
            axis = hull_of(guessed && may_shrink ? Axis{0, 1} : axis, (*region)[dimension]);
        }
    }
}

std::optional<Shape> SizeTrial::needed(size_t input) {
    const std::vector<Requirement>& requirements = problem_.lowered.requirements;
    const auto found =
        std::ranges::find(requirements, problem_.pipeline.buffer_inputs[input].buffer, &Requirement::buffer);
    if (found == requirements.end()) {
        return std::nullopt;
    }
    Shape region;
    for (const Interval& interval : found->region) {
        if (!interval.bounded()) {
            return std::nullopt;
        }
        const std::optional<int64_t> min = values_->integer(interval.min);
        const std::optional<int64_t> max = values_->integer(interval.max);
        if (!min || !max || *max < *min) {
            return std::nullopt;
        }
        region.push_back({*min, *max - *min + 1});
    }
    return region;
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

} // namespace lw
