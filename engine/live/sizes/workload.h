#pragma once

#include "engine/live/sizes/size_trial.h"

namespace lw {

/// Roughly what one run takes.
struct Workload {
    /// Points computed, with a vector counting as one.
    double steps = 0;
    /// Of all buffers.
    double bytes = 0;

    /// Above 1, the run would be too slow or too large for a size that nobody asked for.
    double burden() const;
};

Workload workload_of(const SizeProblem& problem, SizeTrial& trial);

} // namespace lw
