#pragma once

#include "engine/live/bindings/size_trial.h"

namespace lw {

/// One dimension of one output.
struct OutputAxis {
    size_t output = 0;
    size_t dimension = 0;
};

/// Takes as little as it can off the ends of these axes, until the given inputs cover what is read.
void shrink_to_inputs(const SizeProblem& problem, std::span<const OutputAxis> movable, std::vector<Shape>& outputs);

/// Moves the extents of these axes to the nearest that pass the pipeline's checks, as far as any are found.
void move_to_runnable(const SizeProblem& problem, std::span<const OutputAxis> movable, std::vector<Shape>& outputs,
                      bool prefer_smaller);

} // namespace lw
