#pragma once

#include "engine/live/sizes/size_trial.h"

namespace lw {

/// Takes as little as it can off the ends of these axes, until the given inputs cover what is read.
void shrink_to_inputs(const SizeProblem& problem, std::span<const OutputAxis> movable, std::vector<Shape>& outputs);

/// Moves these axes to the nearest that pass the pipeline's checks, as far as any are found.
void move_to_runnable(const SizeProblem& problem, std::span<const OutputAxis> movable, std::vector<Shape>& outputs,
                      bool prefer_smaller);

/// Depths are the made-up extents that are summed over, and that no output is linked to.
enum class Demands : uint8_t { OnDepths, OnAnyExtent };

/// Gives generated inputs the extents that the checks ask of them, as far as any are found.
void demand_runnable_inputs(SizeProblem& problem, const std::vector<Shape>& outputs, Demands demands);

} // namespace lw
