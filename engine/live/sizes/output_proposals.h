#pragma once

#include "engine/live/request.h"
#include "engine/live/sizes/size_problem.h"

namespace lw {

/// The size that an output should have, before it is held against the constraints and checks.
struct SizeProposal {
    enum class Basis : uint8_t { Stated, Data, Estimates, InputEstimates, Default };

    Shape shape;
    Basis basis = Basis::Estimates;
    /// The dimensions whose extent is made up.
    std::vector<size_t> defaults;
};

/// One for each output.
std::vector<SizeProposal> propose_outputs(const SizeProblem& problem, const SizeChoice& choice);

/// The `bound` or `bound_extent` of a dimension, if it has one.
const Range* bound_of(const Pipeline& pipeline, OutputAxis place);

} // namespace lw
