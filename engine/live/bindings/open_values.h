#pragma once

#include "engine/live/sizes/sizes.h"

namespace lw {

/// What neither the user nor the source has settled, beside sizes.
struct OpenValues {
    /// The scalars without a value, by their place in the pipeline's.
    std::vector<size_t> scalars;
    /// The buffers that may be planar or interleaved, by their place in `argument_buffers`.
    std::vector<size_t> layouts;
};

/// As `choose_sizes`. If nothing can run with the open scalars as they are and the open layouts planar, it looks for
/// others that can, and leaves those in the problem.
std::optional<Sizes> choose_sizes_and_values(SizeProblem& problem, const OpenValues& open, const SizeChoice& choice,
                                             Diagnostics& diagnostics);

/// Whether a scalar has a say in how much is read or computed.
bool decides_sizes(const SizeProblem& problem, size_t scalar);

/// The nearest value that its declaration allows.
Scalar within_range(const ScalarInput& input, Scalar value);

} // namespace lw
