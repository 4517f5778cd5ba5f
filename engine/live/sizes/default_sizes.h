#pragma once

// The sizes that are made up where neither the user nor the source gives one.

#include "engine/live/sizes/size_problem.h"

namespace lw {

/// The extent of a dimension about which nothing is known.
int64_t default_extent(size_t dimension);
std::optional<Axis> estimate_of(const Estimates& estimates, size_t dimension);
/// The same, unless all the estimates together are more than a buffer can hold.
std::optional<Axis> estimate_of(const Pipeline& pipeline, InputAxis axis);

/// That of a picture, a volume or a layer's activations, as the names of its Vars suggest.
Shape default_shape(const Pipeline& pipeline, size_t output);
/// Whether it looks like a picture that is indexed as (c, x, y).
bool has_channels_first(const Pipeline& pipeline, size_t output);

/// What a generated input is taken to be before it is fitted to what is read. It decides only the extents that the
/// pipeline itself goes by, as a boundary condition or an RDom does.
Shape guessed_shape(const SizeProblem& problem, size_t input, const std::vector<Shape>& outputs);

} // namespace lw
