#pragma once

#include "engine/base/diagnostics.h"
#include "engine/live/request.h"
#include "engine/live/sizes/size_trial.h"

namespace lw {

/// Sizes the outputs, and the inputs that have no data. A size that the user stated is kept or refused, and one that
/// we chose gives way to the nearest that can run. Gives nothing if there is none, and then reports why.
std::optional<Sizes> choose_sizes(const SizeProblem& problem, const SizeChoice& choice, Diagnostics& diagnostics);

/// The sizes with outputs nearest to those wanted that obey the constraints and pass the checks, if any are found.
std::optional<Sizes> nearest_sizes(const SizeProblem& problem, std::vector<Shape> wanted);

} // namespace lw
