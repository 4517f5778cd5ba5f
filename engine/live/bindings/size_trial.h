#pragma once

#include "engine/live/bindings/shape_rules.h"
#include "engine/lower/lower.h"

namespace lw {

/// An input's data, where the user gave some.
struct GivenInput {
    Shape shape;
    bool suggests_size = true;
    /// A file has no mins, so a constraint can give it some.
    bool may_shift = false;
};

/// What stays as it is while sizes are tried.
struct SizeProblem {
    const Pipeline& pipeline;
    const Lowered& lowered;
    /// In the order of the pipeline's.
    std::vector<Scalar> scalars;
    std::vector<std::optional<GivenInput>> inputs;
    /// For each output, whether its size is ours to change. Empty if none is.
    std::vector<bool> chosen_outputs;
};

/// What would happen with outputs of some sizes. Inputs that the user did not give are sized to suit them, and
/// all that is ours to choose is then made to obey the constraints.
class SizeTrial {
public:
    SizeTrial(const SizeProblem& problem, std::vector<Shape> outputs);

    const Sizes& sizes() const { return sizes_; }
    Evaluator& values() { return *values_; }
    /// The part of an input that is read. Nothing if it is not read, or if that depends on the data.
    std::optional<Shape> needed(size_t input);
    /// By how many coordinates, over all their dimensions, the inputs fall short that cannot simply grow.
    int64_t shortfall();
    std::vector<StmtId> failed_checks();
    /// The buffers whose strides are too small for their extents.
    std::vector<BufferId> overlapping();
    /// Of both kinds.
    size_t fault_count() { return failed_checks().size() + overlapping().size(); }

private:
    Shape first_guess(size_t input) const;
    void fit_generated_inputs(bool may_shrink);

    const SizeProblem& problem_;
    ShapeRules rules_;
    Sizes sizes_;
    std::optional<Evaluator> values_;
};

/// The extent of a dimension about which nothing is known.
int64_t default_extent(size_t dimension);
std::optional<Axis> estimate_of(const Estimates& estimates, size_t dimension);

} // namespace lw
