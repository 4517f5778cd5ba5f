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

void set_dense_shape(Evaluator& values, BufferId buffer, const Shape& shape) {
    int64_t stride = 1;
    for (int dimension = 0; dimension < std::ssize(shape); dimension++) {
        values.set_shape(buffer, dimension, shape[dimension].min, shape[dimension].extent, stride);
        stride = element_count({{0, stride}, shape[dimension]});
    }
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

Evaluator evaluator_for(const Pipeline& pipeline, std::span<const Scalar> scalars, const Sizes& sizes) {
    Evaluator values(*pipeline.ir);
    for (size_t scalar = 0; scalar < scalars.size(); scalar++) {
        values.set(pipeline.scalar_inputs[scalar].var, scalars[scalar]);
    }
    for (size_t input = 0; input < sizes.inputs.size(); input++) {
        set_dense_shape(values, pipeline.buffer_inputs[input].buffer, sizes.inputs[input]);
    }
    for (size_t output = 0; output < sizes.outputs.size(); output++) {
        for (const BufferId buffer : pipeline.outputs[output].buffers) {
            set_dense_shape(values, buffer, sizes.outputs[output]);
        }
    }
    return values;
}

SizeTrial::SizeTrial(const SizeProblem& problem, std::vector<Shape> outputs)
    : problem_(problem), sizes_{.outputs = std::move(outputs)} {
    for (size_t input = 0; input < problem.inputs.size(); input++) {
        sizes_.inputs.push_back(problem.inputs[input] ? problem.inputs[input]->shape : first_guess(input));
    }
    values_.emplace(evaluator_for(problem.pipeline, problem.scalars, sizes_));
    for (int round = 0; round < most_fitting_rounds && fit_generated_inputs(round == 0); round++) {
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

bool SizeTrial::fit_generated_inputs(bool may_shrink) {
    bool changed = false;
    for (size_t input = 0; input < sizes_.inputs.size(); input++) {
        const std::optional<Shape> region = problem_.inputs[input] ? std::nullopt : needed(input);
        for (size_t dimension = 0; region && dimension < region->size(); dimension++) {
            Axis& axis = sizes_.inputs[input][dimension];
            const bool guessed = !estimate_of(problem_.pipeline.buffer_inputs[input].estimates, dimension);
            const Axis fitted = hull_of(guessed && may_shrink ? Axis{0, 1} : axis, (*region)[dimension]);
            changed = std::exchange(axis, fitted) != fitted || changed;
        }
    }
    return changed;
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
        const std::optional<Shape> region = problem_.inputs[input] ? needed(input) : std::nullopt;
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

} // namespace lw
