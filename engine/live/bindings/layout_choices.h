#pragma once

// `NAME.layout=planar` and `NAME.layout=interleaved`, for inputs and outputs whose constraints allow both.

#include "engine/live/bindings/layout.h"
#include "engine/live/results.h"

namespace lw {

bool names_a_layout(const Pipeline& pipeline, const std::string& name);

/// Adds the interleavings that are asked for to `scalars`. Gives the buffers whose layout is open and not bound.
std::vector<size_t> bind_layouts(const Pipeline& pipeline, const Bindings& bindings, std::vector<Scalar>& scalars,
                                 Diagnostics& diagnostics);
/// Reports a layout that is bound against the constraints, and one that is interleaved without being asked for.
void check_layouts(const Pipeline& pipeline, const Bindings& bindings, std::span<const Scalar> scalars,
                   const Sizes& sizes, Diagnostics& diagnostics);

/// Offers each open layout as a setting.
void describe_layouts(const Pipeline& pipeline, const Bindings& bindings, std::span<const Scalar> scalars,
                      Parameters& parameters);
/// The reverse.
void add_interleavings(const Parameters& parameters, std::vector<Scalar>& scalars);

} // namespace lw
