#include "engine/live/sizes/output_proposals.h"

#include "engine/live/sizes/couplings.h"
#include "engine/live/sizes/default_sizes.h"

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

/// How many points of the output this much of the input is good for.
int64_t steps_along(const Couplings::Link& link, int64_t extent) {
    return std::max<int64_t>(std::llround(static_cast<double>(extent) / link.rate), 1);
}

/// An output that is half as fine as the first gets half its default extents, so that both need as much input.
void match_first_output(const SizeProblem& problem, std::vector<SizeProposal>& proposals) {
    const std::vector<Couplings::Link>& links = couplings_of(problem).links;
    for (const Couplings::Link& link : links) {
        const auto first = std::ranges::find_if(
            links, [&](const Couplings::Link& other) { return other.output.output == 0 && other.input == link.input; });
        SizeProposal& proposal = proposals[link.output.output];
        if (link.output.output > 0 && first != links.end() &&
            std::ranges::count(proposal.defaults, link.output.dimension) > 0) {
            const auto read = static_cast<double>(proposals[0].shape[first->output.dimension].extent) * first->rate;
            proposal.shape[link.output.dimension].extent = steps_along(link, std::llround(read));
        }
    }
}

class Proposer {
public:
    Proposer(const SizeProblem& problem, const SizeChoice& choice, size_t output)
        : problem_(problem), pipeline_(problem.pipeline), choice_(choice), index_(output),
          output_(pipeline_.outputs[output]), dimensions_(pipeline_.funcs[output_.func].args.size()) {}

    SizeProposal propose() const {
        using enum SizeProposal::Basis;
        if (std::optional<Shape> stated = stated_shape()) {
            return {std::move(*stated), Stated};
        }
        SizeProposal proposal{default_shape(pipeline_, index_)};
        std::optional<SizeProposal::Basis> basis;
        for (size_t d = 0; d < dimensions_; d++) {
            const std::optional<Axis> estimate = estimate_of(output_.estimates, d);
            if (const std::optional<Axis> data = axis_of_data(d)) {
                proposal.shape[d] = *data;
                basis = Data;
            } else if (estimate || bound_is_constant(d)) {
                proposal.shape[d] = estimate.value_or(proposal.shape[d]);
            } else if (const std::optional<Axis> hinted = axis_of_input_estimates(d)) {
                proposal.shape[d] = *hinted;
                basis = basis.value_or(InputEstimates);
            } else {
                proposal.defaults.push_back(d);
                basis = basis == Data ? Data : Default;
            }
        }
        proposal.basis = basis.value_or(Estimates);
        return proposal;
    }

private:
    std::optional<Shape> stated_shape() const {
        if (choice_.kind == SizeChoice::Kind::Given && choice_.shape.size() == dimensions_) {
            return choice_.shape;
        }
        Shape estimated;
        while (const std::optional<Axis> axis = estimate_of(output_.estimates, estimated.size())) {
            estimated.push_back(*axis);
        }
        if (choice_.kind == SizeChoice::Kind::Estimates && estimated.size() == dimensions_) {
            return estimated;
        }
        Shape realized;
        for (const auto& [min, extent] : output_.realized) {
            realized.push_back({min, extent});
        }
        return realized.size() == dimensions_ ? std::optional(realized) : std::nullopt;
    }

    bool bound_is_constant(size_t dimension) const {
        const Range* bound = bound_of(pipeline_, {index_, dimension});
        return bound != nullptr && Evaluator(*pipeline_.ir).integer(bound->extent);
    }

    /// The dimension that stands in the same place, with (c, x, y) taken for (x, y, c).
    size_t like_dimension(size_t dimension, const Shape& data) const {
        const bool data_has_channels_first = data.size() == 3 && data[0].extent <= 4 && data[2].extent > 4;
        const bool has_them_first = has_channels_first(pipeline_, index_);
        if (dimension > 2 || has_them_first == data_has_channels_first || (has_them_first && data[0].extent <= 4)) {
            return dimension;
        }
        return (dimension + (has_them_first ? 2 : 1)) % 3;
    }

    /// The dimension of an input with this shape that could size one of the output. A table with one dimension does
    /// not size a picture, nor weights a layer, nor a picture the bins of its histogram.
    std::optional<InputAxis> counterpart(size_t dimension, size_t input, const Shape& data) const {
        const Couplings& couplings = couplings_of(problem_);
        if (data.empty() || data.size() < std::min<size_t>(dimensions_, 2)) {
            return std::nullopt;
        }
        if (const Couplings::Link* link = couplings.find({index_, dimension}, input)) {
            return link->input;
        }
        const InputAxis like{input, like_dimension(dimension, data)};
        if (like.dimension >= data.size() || couplings.is_filter(input) || couplings.links_input(like, index_)) {
            return std::nullopt;
        }
        const Couplings::Use use = couplings.uses.at(like);
        if (use == Couplings::Use::Whole) {
            return like;
        }
        const bool is_unrelated = couplings.links_output({index_, dimension}) ||
                                  (data.size() != dimensions_ && estimate_of(output_.estimates, dimension));
        return is_unrelated ? std::nullopt : std::optional(like);
    }

    /// Of several inputs, the one that has the output's estimate counts, else one that is read further as the output
    /// grows, else the first.
    std::optional<Axis> axis_of_data(size_t dimension) const {
        const std::optional<Axis> estimate = estimate_of(output_.estimates, dimension);
        std::optional<Axis> best;
        std::pair<int, int64_t> best_rank;
        for (size_t input = 0; input < problem_.inputs.size(); input++) {
            const std::optional<GivenInput>& given = problem_.inputs[input];
            const auto axis =
                given && given->suggests_size ? counterpart(dimension, input, given->shape) : std::nullopt;
            if (!axis) {
                continue;
            }
            Axis data = given->shape[axis->dimension];
            const Couplings::Link* link = couplings_of(problem_).find({index_, dimension}, input);
            const bool is_linked = link != nullptr;
            if (is_linked && couplings_of(problem_).is_filter(input)) {
                // Its channels may be tiled, and it is no picture whose size would be a limit.
                data = {0, steps_along(*link, data.extent)};
            }
            const int kinship = estimate && estimate == estimate_of(pipeline_, *axis) ? 2 : is_linked ? 1 : 0;
            if (const std::pair rank(kinship, kinship > 0 ? data.extent : 0); !best || rank > best_rank) {
                best = data;
                best_rank = rank;
            }
        }
        return best;
    }

    std::optional<Axis> axis_of_input_estimates(size_t dimension) const {
        const Couplings& couplings = couplings_of(problem_);
        for (size_t input = 0; input < problem_.inputs.size(); input++) {
            Shape estimated;
            for (size_t d = 0; d < pipeline_.buffer_inputs[input].estimates.size(); d++) {
                estimated.push_back(estimate_of(pipeline_, {input, d}).value_or(Axis{0, INT32_MAX}));
            }
            const std::optional<InputAxis> axis = counterpart(dimension, input, estimated);
            const std::optional<Axis> estimate = axis ? estimate_of(pipeline_, *axis) : std::nullopt;
            const Couplings::Link* link = couplings.find({index_, dimension}, input);
            if (estimate && link != nullptr) {
                return Axis{0, steps_along(*link, estimate->extent)};
            }
            if (estimate && couplings.uses.at(*axis) == Couplings::Use::Whole && estimated.size() == dimensions_) {
                return estimate;
            }
        }
        return std::nullopt;
    }

    const SizeProblem& problem_;
    const Pipeline& pipeline_;
    const SizeChoice& choice_;
    size_t index_;
    const Output& output_;
    size_t dimensions_;
};

} // namespace

std::vector<SizeProposal> propose_outputs(const SizeProblem& problem, const SizeChoice& choice) {
    std::vector<SizeProposal> proposals;
    proposals.reserve(problem.pipeline.outputs.size());
    for (size_t output = 0; output < problem.pipeline.outputs.size(); output++) {
        proposals.push_back(Proposer(problem, choice, output).propose());
    }
    if (proposals.size() > 1) {
        match_first_output(problem, proposals);
    }
    return proposals;
}

const Range* bound_of(const Pipeline& pipeline, OutputAxis place) {
    const std::vector<Func::FixedBound>& bounds = pipeline.funcs[pipeline.outputs[place.output].func].bounds;
    const auto found = std::ranges::find_if(bounds, [&](const Func::FixedBound& bound) {
        return bound.dimension == static_cast<int>(place.dimension) && bound.range.extent;
    });
    return found == bounds.end() ? nullptr : &found->range;
}

} // namespace lw
