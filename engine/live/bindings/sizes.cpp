#include "engine/live/bindings/sizes.h"

#include "engine/analysis/short_input.h"
#include "engine/live/bindings/size_search.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace lw {
namespace {

class SizeChooser {
public:
    SizeChooser(const SizeProblem& problem, const SizeChoice& choice, Diagnostics& diagnostics)
        : problem_(problem), pipeline_(problem.pipeline), ir_(*problem.pipeline.ir), choice_(choice),
          diagnostics_(diagnostics) {}

    std::optional<Sizes> choose() {
        if (!given_size_has_a_use()) {
            return std::nullopt;
        }
        for (size_t output = 0; output < pipeline_.outputs.size(); output++) {
            propose(output);
        }
        prefer_inputs_that_outputs_follow();
        prefer_estimates_to_unrelated_inputs();
        return settle();
    }

    std::optional<Sizes> choose_near(std::vector<Shape> wanted) {
        outputs_ = std::move(wanted);
        bases_.assign(outputs_.size(), Basis::Estimates);
        for (size_t output = 0; output < outputs_.size(); output++) {
            for (size_t dimension = 0; dimension < outputs_[output].size(); dimension++) {
                movable_.push_back({output, dimension});
            }
        }
        return settle();
    }

private:
    /// Where an output's size comes from.
    enum class Basis : uint8_t { Stated, Data, Estimates, Default };

    /// Moves the proposed sizes to the nearest that can run.
    std::optional<Sizes> settle() {
        problem_.chosen_outputs.clear();
        for (const Basis basis : bases_) {
            problem_.chosen_outputs.push_back(basis != Basis::Stated);
        }
        obey_bounds();
        const std::vector<Shape> proposed = outputs_;
        shrink_to_inputs(problem_, movable_, outputs_);
        move_to_runnable(problem_, movable_, outputs_, std::ranges::count(bases_, Basis::Data) > 0);
        if (SizeTrial(problem_, outputs_).fault_count() > 0) {
            // What the search left behind would only confuse the message.
            outputs_ = proposed;
        }
        SizeTrial trial(problem_, outputs_);
        outputs_ = trial.sizes().outputs;
        if (!fits_in_buffers(trial.sizes()) || !passes_checks(trial) || !keeps_elements_apart(trial)) {
            return std::nullopt;
        }
        report_choices(proposed, trial.sizes());
        return trial.sizes();
    }

    const Func& func_of(size_t output) const { return pipeline_.funcs[pipeline_.outputs[output].func]; }
    Span span_of(size_t output) const { return ir_.span(func_of(output).origin); }

    bool given_size_has_a_use() {
        const auto takes_it = [&](const Output& output) {
            return pipeline_.funcs[output.func].args.size() == choice_.shape.size();
        };
        if (choice_.kind != SizeChoice::Kind::Given || std::ranges::any_of(pipeline_.outputs, takes_it)) {
            return true;
        }
        diagnostics_.error(span_of(0), "the size {} does not suit '{}', which is {}-dimensional",
                           to_string(choice_.shape), func_of(0).name, func_of(0).args.size());
        return false;
    }

    std::optional<Shape> stated_shape(size_t index) const {
        const Output& output = pipeline_.outputs[index];
        const size_t dimensions = func_of(index).args.size();
        if (choice_.kind == SizeChoice::Kind::Given && choice_.shape.size() == dimensions) {
            return choice_.shape;
        }
        Shape estimated;
        while (const std::optional<Axis> axis = estimate_of(output.estimates, estimated.size())) {
            estimated.push_back(*axis);
        }
        if (choice_.kind == SizeChoice::Kind::Estimates && estimated.size() == dimensions) {
            return estimated;
        }
        Shape realized;
        for (const auto& [min, extent] : output.realized) {
            realized.push_back({min, extent});
        }
        return realized.size() == dimensions ? std::optional(realized) : std::nullopt;
    }

    /// The given inputs that could size a dimension of an output. A table with one dimension does not size a picture.
    std::vector<size_t> inputs_along(OutputAxis place) const {
        const size_t least = std::max(std::min<size_t>(func_of(place.output).args.size(), 2), place.dimension + 1);
        std::vector<size_t> found;
        for (size_t input = 0; input < problem_.inputs.size(); input++) {
            const std::optional<GivenInput>& given = problem_.inputs[input];
            if (given && given->suggests_size && given->shape.size() >= least) {
                found.push_back(input);
            }
        }
        return found;
    }

    /// The longest of them, or nothing if there is none.
    std::optional<Axis> longest_axis(const std::vector<size_t>& inputs, size_t dimension) const {
        std::optional<Axis> longest;
        for (const size_t input : inputs) {
            const Axis axis = problem_.inputs[input]->shape[dimension];
            longest = longest && longest->extent >= axis.extent ? longest : axis;
        }
        return longest;
    }

    void propose(size_t output) {
        if (std::optional<Shape> stated = stated_shape(output)) {
            outputs_.push_back(std::move(*stated));
            bases_.push_back(Basis::Stated);
            return;
        }
        const size_t dimensions = func_of(output).args.size();
        Shape& shape = outputs_.emplace_back();
        Basis& basis = bases_.emplace_back(Basis::Estimates);
        for (size_t dimension = 0; dimension < dimensions; dimension++) {
            const std::optional<Axis> data = longest_axis(inputs_along({output, dimension}), dimension);
            const std::optional<Axis> estimate = estimate_of(pipeline_.outputs[output].estimates, dimension);
            shape.push_back(data.value_or(estimate.value_or(Axis{0, default_extent(dimension)})));
            if (data) {
                basis = Basis::Data;
            } else if (!estimate && basis != Basis::Data && !bound_of({output, dimension})) {
                basis = Basis::Default;
            }
            movable_.push_back({output, dimension});
        }
    }

    /// A layer's weights do not size its result, however many they are. The input that does is known by having the
    /// output's estimate, or else by being read further as the output grows.
    void prefer_inputs_that_outputs_follow() {
        for (const OutputAxis& place : movable_) {
            const std::vector<size_t> all = inputs_along(place);
            if (all.size() < 2) {
                continue;
            }
            const std::optional<Axis> estimate =
                estimate_of(pipeline_.outputs[place.output].estimates, place.dimension);
            std::vector<size_t> followed;
            std::ranges::copy_if(all, std::back_inserter(followed), [&](size_t input) {
                return estimate && estimate == estimate_of(pipeline_.buffer_inputs[input].estimates, place.dimension);
            });
            if (followed.empty()) {
                std::ranges::copy_if(all, std::back_inserter(followed),
                                     [&](size_t input) { return decides_what_is_read(place, input); });
            }
            outputs_[place.output][place.dimension] =
                longest_axis(followed, place.dimension).value_or(problem_.inputs[all[0]]->shape[place.dimension]);
        }
    }

    /// The bins of a histogram have nothing to do with the width of its picture.
    void prefer_estimates_to_unrelated_inputs() {
        for (const OutputAxis& place : movable_) {
            const std::optional<Axis> estimate =
                estimate_of(pipeline_.outputs[place.output].estimates, place.dimension);
            const auto has_like_dimensions = [&](const std::optional<GivenInput>& input) {
                return input && input->suggests_size && input->shape.size() == outputs_[place.output].size();
            };
            if (estimate && bases_[place.output] == Basis::Data &&
                std::ranges::none_of(problem_.inputs, has_like_dimensions) && !decides_what_is_read(place)) {
                outputs_[place.output][place.dimension] = *estimate;
            }
        }
    }

    /// Of any given input, or of the same dimension of this one.
    bool decides_what_is_read(OutputAxis place, std::optional<size_t> only = std::nullopt) const {
        std::vector<Shape> narrow = outputs_;
        narrow[place.output][place.dimension].extent = 1;
        SizeTrial before(problem_, outputs_);
        SizeTrial after(problem_, narrow);
        if (only) {
            const std::optional<Shape> wide_read = before.needed(*only);
            const std::optional<Shape> narrow_read = after.needed(*only);
            return wide_read && narrow_read && (*wide_read)[place.dimension] != (*narrow_read)[place.dimension];
        }
        for (size_t input = 0; input < problem_.inputs.size(); input++) {
            if (problem_.inputs[input] && before.needed(input) != after.needed(input)) {
                return true;
            }
        }
        return false;
    }

    const Range* bound_of(OutputAxis place) const {
        const std::vector<Func::FixedBound>& bounds = func_of(place.output).bounds;
        const auto found = std::ranges::find_if(bounds, [&](const Func::FixedBound& bound) {
            return bound.dimension == static_cast<int>(place.dimension) && bound.range.extent;
        });
        return found == bounds.end() ? nullptr : &found->range;
    }

    void obey_bounds() {
        SizeTrial trial(problem_, outputs_);
        std::erase_if(movable_, [&](OutputAxis place) {
            const Range* bound = bound_of(place);
            if (bound == nullptr) {
                return false;
            }
            Axis& axis = outputs_[place.output][place.dimension];
            axis.min = (bound->min ? trial.values().integer(bound->min) : std::nullopt).value_or(axis.min);
            axis.extent = std::max<int64_t>(trial.values().integer(bound->extent).value_or(axis.extent), 1);
            return true;
        });
    }

    bool fits_in_buffer(BufferId id, const Shape& shape) {
        const BufferInfo& buffer = ir_.buffers[id];
        try {
            check_array_size(buffer.type, shape);
            return true;
        } catch (const DataError& error) {
            diagnostics_.error(ir_.span(buffer.origin), "'{}' is too large: {}", buffer.name, error.what());
            return false;
        }
    }

    bool fits_in_buffers(const Sizes& sizes) {
        for (size_t output = 0; output < sizes.outputs.size(); output++) {
            const auto fits = [&](BufferId buffer) { return fits_in_buffer(buffer, sizes.outputs[output]); };
            if (!std::ranges::all_of(pipeline_.outputs[output].buffers, fits)) {
                return false;
            }
        }
        for (size_t input = 0; input < sizes.inputs.size(); input++) {
            if (!fits_in_buffer(pipeline_.buffer_inputs[input].buffer, sizes.inputs[input])) {
                return false;
            }
        }
        return true;
    }

    bool passes_checks(SizeTrial& trial) {
        const std::vector<StmtId> failed = trial.failed_checks();
        if (failed.empty()) {
            return true;
        }
        const Stmt& stmt = ir_[failed.front()];
        std::vector<Scalar> values;
        for (const Expr value : stmt.as<Check>()->values) {
            values.push_back(trial.values().value(value).value_or(Scalar{value->type}));
        }
        Diagnostic& error =
            diagnostics_.error(ir_.span(stmt.site.origin), "{}", filled_in(stmt.as<Check>()->message, values));
        explain_short_input(pipeline_, problem_.lowered, failed.front(), trial.values(), error);
        for (size_t input = 0; input < problem_.inputs.size(); input++) {
            if (problem_.inputs[input]) {
                error.note({}, "'{}' is {}", ir_.buffers[pipeline_.buffer_inputs[input].buffer].name,
                           to_string(problem_.inputs[input]->shape));
            }
        }
        for (size_t output = 0; output < outputs_.size(); output++) {
            error.note({}, "'{}' is {}{}", func_of(output).name, to_string(outputs_[output]),
                       bases_[output] == Basis::Stated ? ", as asked" : ", and no size near that can run either");
        }
        return false;
    }

    bool keeps_elements_apart(SizeTrial& trial) {
        const std::vector<BufferId> overlapping = trial.overlapping();
        if (overlapping.empty()) {
            return true;
        }
        const BufferInfo& buffer = ir_.buffers[overlapping.front()];
        Shape shape;
        std::vector<int64_t> strides;
        for (const Buffer::Dimension& dimension : layout_of(buffer, trial.values())) {
            shape.push_back({dimension.min, dimension.extent});
            strides.push_back(dimension.stride);
        }
        Diagnostic& error =
            diagnostics_.error(ir_.span(buffer.origin), "'{}' is {}, so with the strides {} its elements would overlap",
                               buffer.name, to_string(shape), fmt::join(strides, ", "));
        for (const Constraint& constraint : constraints_of(pipeline_)) {
            const auto is_its_stride = [&](const BufferInfo::Dimension& d) {
                return is_bare(d.stride, constraint.var);
            };
            if (constraint.origin && std::ranges::any_of(buffer.dimensions, is_its_stride)) {
                error.note(ir_.span(constraint.origin), "this fixes a stride");
            }
        }
        return false;
    }

    void report_choices(const std::vector<Shape>& proposed, const Sizes& sizes) {
        for (size_t output = 0; output < outputs_.size(); output++) {
            report_output(output, proposed[output]);
        }
        for (size_t input = 0; input < sizes.inputs.size(); input++) {
            const BufferInput& declared = pipeline_.buffer_inputs[input];
            const Shape& shape = sizes.inputs[input];
            bool outgrown = false;
            for (size_t dimension = 0; dimension < shape.size(); dimension++) {
                outgrown |= estimate_of(declared.estimates, dimension).value_or(shape[dimension]) != shape[dimension];
            }
            const BufferInfo& buffer = ir_.buffers[declared.buffer];
            if (outgrown && !problem_.inputs[input]) {
                diagnostics_.notice(ir_.span(buffer.origin), "'{}' is generated at {}, since {}", buffer.name,
                                    to_string(shape),
                                    ShapeRules(problem_).restricts_input(input)
                                        ? "its estimates do not suit its constraints and what is read"
                                        : "more is read than its estimates hold");
            } else if (problem_.inputs[input] && problem_.inputs[input]->shape != shape) {
                diagnostics_.notice(ir_.span(buffer.origin), "the data of '{}' is placed at {}, as its constraints ask",
                                    buffer.name, to_string(shape));
            }
        }
    }

    void report_output(size_t output, const Shape& proposed) {
        const std::string& name = func_of(output).name;
        const std::string size = to_string(outputs_[output]);
        const bool moved = outputs_[output] != proposed;
        if (bases_[output] == Basis::Default) {
            diagnostics_.notice(span_of(output), "'{}' has no estimates, so it is computed at {}, {}", name, size,
                                moved ? "the nearest to the default size that can run" : "the default size");
        } else if (moved) {
            diagnostics_.notice(span_of(output), "'{}' is computed at {}, the nearest size to {} ({}) that can run",
                                name, size, bases_[output] == Basis::Data ? "the input's" : "its estimates",
                                to_string(proposed));
        } else if (choice_.kind == SizeChoice::Kind::Estimates && bases_[output] == Basis::Data) {
            diagnostics_.notice(span_of(output), "'{}' has no estimates, so it is computed at the input's size, {}",
                                name, size);
        }
    }

    SizeProblem problem_;
    const Pipeline& pipeline_;
    const Ir& ir_;
    const SizeChoice& choice_;
    Diagnostics& diagnostics_;
    std::vector<Shape> outputs_;
    std::vector<Basis> bases_;
    std::vector<OutputAxis> movable_;
};

} // namespace

std::optional<Sizes> choose_sizes(const SizeProblem& problem, const SizeChoice& choice, Diagnostics& diagnostics) {
    return SizeChooser(problem, choice, diagnostics).choose();
}

std::optional<Sizes> nearest_sizes(const SizeProblem& problem, std::vector<Shape> wanted) {
    Diagnostics unheard;
    return SizeChooser(problem, {}, unheard).choose_near(std::move(wanted));
}

} // namespace lw
