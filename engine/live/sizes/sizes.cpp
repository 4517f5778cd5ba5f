#include "engine/live/sizes/sizes.h"

#include "engine/analysis/short_input.h"
#include "engine/live/sizes/output_proposals.h"
#include "engine/live/sizes/size_search.h"
#include "engine/live/sizes/workload.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace lw {
namespace {

/// A default extent is not halved to less than this, since tiles are about as large.
constexpr int64_t least_default_extent = 32;
/// What is left of an output whose estimates no buffer can hold.
constexpr int64_t most_shrunk_elements = 1 << 24;

class SizeChooser {
public:
    SizeChooser(const SizeProblem& problem, const SizeChoice& choice, Diagnostics& diagnostics)
        : problem_(problem), pipeline_(problem.pipeline), ir_(*problem.pipeline.ir), choice_(choice),
          diagnostics_(diagnostics) {}

    std::optional<Sizes> choose() {
        if (!given_size_has_a_use()) {
            return std::nullopt;
        }
        for (SizeProposal& proposal : propose_outputs(problem_, choice_)) {
            add_output(std::move(proposal));
        }
        lighten_defaults();
        return settle();
    }

    std::optional<Sizes> choose_near(std::vector<Shape> wanted) {
        for (Shape& shape : wanted) {
            add_output({std::move(shape), Basis::Estimates});
        }
        return settle();
    }

private:
    using Basis = SizeProposal::Basis;

    void add_output(SizeProposal proposal) {
        for (size_t d = 0; proposal.basis != Basis::Stated && d < proposal.shape.size(); d++) {
            movable_.push_back({outputs_.size(), d});
        }
        for (const size_t d : proposal.defaults) {
            defaults_.push_back({outputs_.size(), d});
        }
        outputs_.push_back(std::move(proposal.shape));
        bases_.push_back(proposal.basis);
        problem_.chosen_outputs.push_back(proposal.basis != Basis::Stated);
    }

    /// Halves the default extents while a run would be heavy, as long as that makes it lighter.
    void lighten_defaults() {
        const auto burden_at = [&](const std::vector<Shape>& outputs) {
            SizeTrial trial(problem_, outputs);
            return workload_of(problem_, trial).burden();
        };
        for (double burden = defaults_.empty() ? 0 : burden_at(outputs_); burden > 1;) {
            std::vector<Shape> halved = outputs_;
            for (const OutputAxis& place : defaults_) {
                int64_t& extent = halved[place.output][place.dimension].extent;
                extent /= extent >= 2 * least_default_extent ? 2 : 1;
            }
            const double before = std::exchange(burden, burden_at(halved));
            if (burden > 0.75 * before) {
                return;
            }
            outputs_ = std::move(halved);
            is_lightened_ = true;
        }
    }

    /// Estimates can be larger than any buffer.
    void shrink_to_buffers() {
        for (size_t output = 0; output < outputs_.size(); output++) {
            const auto fits = [&](BufferId buffer) {
                return fits_in_array(ir_.buffers[buffer].type, outputs_[output]);
            };
            const bool is_estimated = bases_[output] == Basis::Estimates || bases_[output] == Basis::InputEstimates;
            if (!is_estimated || std::ranges::all_of(pipeline_.outputs[output].buffers, fits)) {
                continue;
            }
            while (element_count(outputs_[output]) > most_shrunk_elements) {
                std::ranges::max_element(outputs_[output], {}, &Axis::extent)->extent /= 2;
            }
        }
    }

    bool search() {
        demand_runnable_inputs(problem_, outputs_, Demands::OnDepths);
        shrink_to_inputs(problem_, movable_, outputs_);
        move_to_runnable(problem_, movable_, outputs_, std::ranges::count(bases_, Basis::Data) > 0);
        if (SizeTrial(problem_, outputs_).fault_count() == 0) {
            return true;
        }
        demand_runnable_inputs(problem_, outputs_, Demands::OnAnyExtent);
        if (!problem_.demanded.empty()) {
            move_to_runnable(problem_, movable_, outputs_, false);
        }
        return SizeTrial(problem_, outputs_).can_start();
    }

    /// Moves the proposed sizes to the nearest that can run.
    std::optional<Sizes> settle() {
        obey_bounds();
        const std::vector<Shape> proposed = outputs_;
        shrink_to_buffers();
        if (!search()) {
            // What the search left behind would only confuse the message.
            outputs_ = proposed;
            problem_.demanded.clear();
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

    /// A size that a `bound` gives needs no notice. It stays movable only if the bound depends on some shape.
    void obey_bounds() {
        SizeTrial trial(problem_, outputs_);
        std::erase_if(movable_, [&](OutputAxis place) {
            const Range* bound = bound_of(pipeline_, place);
            if (bound == nullptr) {
                return false;
            }
            outputs_[place.output][place.dimension] = trial.sizes().outputs[place.output][place.dimension];
            return bound->min && Evaluator(ir_).integer(bound->extent);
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
                                    !estimate_of(pipeline_, {input, 0}) && estimate_of(declared.estimates, 0)
                                        ? "no buffer can hold its estimates"
                                    : ShapeRules(problem_).restricts_input(input) || !problem_.demanded.empty()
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
                                is_lightened_ ? "since the default size would take too much time or memory"
                                : moved       ? "the nearest to the default size that can run"
                                              : "the default size");
        } else if (bases_[output] == Basis::InputEstimates) {
            diagnostics_.notice(span_of(output),
                                "'{}' has no estimates, so it is computed at {}, to suit those of its input", name,
                                size);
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
    std::vector<OutputAxis> defaults_;
    bool is_lightened_ = false;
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
