#pragma once

#include "engine/analysis/cost/counts.h"
#include "engine/ir/evaluate.h"
#include "engine/live/results.h"

namespace lw {

/// Knows the shapes and scalars of a result.
Evaluator values_of(const LoweredResult& result);

/// The first call works them out, which is no job for the window's thread. Any thread may call it.
std::shared_ptr<const Counts> counts_of(const LoweredResult& result);

} // namespace lw
