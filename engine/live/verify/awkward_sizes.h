#pragma once

#include "engine/live/bindings/layout.h"

namespace lw {

struct WantedSize {
    std::string purpose;
    std::vector<Shape> outputs;
};

/// Sizes at which tails, edges and windows go wrong, the one for a quick check first and the smallest second.
/// They follow the tiles of the outputs' splits. Short dimensions of the `usual` size, such as channels, are kept.
std::vector<WantedSize> awkward_sizes(const Pipeline& pipeline, std::span<const Scalar> scalars, const Sizes& usual);

} // namespace lw
