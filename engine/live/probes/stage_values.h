#pragma once

#include "engine/live/probes/probing.h"

namespace lw {

/// A scheduled Func may never exist as a whole: it is inlined, folded, or on a device. So this compiles a second
/// pipeline from the same text, whose output is that Func and whose schedule is a plain one for the CPU.
/// Throws DataError, RunError and Cancelled.
ProbedReply compute_stage_values(const ProbeTask& task, const Probed& probed);

/// As much of a shape, from its minimum, as has at most so many elements. Outer dimensions give way first.
Shape cropped_to(Shape shape, int64_t most);

} // namespace lw
