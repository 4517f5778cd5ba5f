#pragma once

#include "engine/ir/evaluate.h"
#include "engine/live/array.h"
#include "engine/lower/lower.h"

namespace lw {

/// One for each of the pipeline's buffer inputs and one for each of its outputs, in their order.
struct Sizes {
    std::vector<Shape> inputs;
    std::vector<Shape> outputs;
};

/// An input's data, where the user gave some.
struct GivenInput {
    Shape shape;
    bool suggests_size = true;
};

/// What stays as it is while sizes are tried.
struct SizeProblem {
    const Pipeline& pipeline;
    const Lowered& lowered;
    /// In the order of the pipeline's.
    std::vector<Scalar> scalars;
    std::vector<std::optional<GivenInput>> inputs;
};

/// Knows the scalars and the shapes of all inputs and outputs.
Evaluator evaluator_for(const Pipeline& pipeline, std::span<const Scalar> scalars, const Sizes& sizes);

/// What would happen with outputs of some sizes. Inputs that the user did not give are sized to suit them.
class SizeTrial {
public:
    SizeTrial(const SizeProblem& problem, std::vector<Shape> outputs);

    const Sizes& sizes() const { return sizes_; }
    Evaluator& values() { return *values_; }
    /// The part of an input that is read. Nothing if it is not read, or if that depends on the data.
    std::optional<Shape> needed(size_t input);
    /// By how many coordinates, over all their dimensions, the given inputs fall short.
    int64_t shortfall();
    std::vector<StmtId> failed_checks();

private:
    Shape first_guess(size_t input) const;
    bool fit_generated_inputs(bool may_shrink);

    const SizeProblem& problem_;
    Sizes sizes_;
    std::optional<Evaluator> values_;
};

/// The extent of a dimension about which nothing is known.
int64_t default_extent(size_t dimension);
std::optional<Axis> estimate_of(const Estimates& estimates, size_t dimension);

} // namespace lw
