#pragma once

#include "engine/analysis/cost/sheet.h"
#include "engine/live/results.h"

namespace lw {

/// With the figures of a run, if there is one, and with this machine's caches if the target can run here.
/// It asks `counts_of`.
CostSheet cost_sheet_of(const LoweredResult& lowered, const MeasuredResult* measured,
                        const std::optional<MachinePeaks>& peaks);

} // namespace lw
