#pragma once

#include "engine/analysis/cost/counts.h"
#include "engine/analysis/cost/executions.h"

#include <set>

namespace lw {

/// Fills in `storage`, `allocations` and `peak_bytes`.
void count_memory(const Ir& ir, StmtId program, const Executions& executions, int threads, Counts& counts);

/// The bytes that some statements touch as the loops `inside` run, in a typical turn of all others: for each buffer the
/// box around its accesses. `elements` has the sizes of the internal buffers, which no box exceeds.
std::map<BufferId, double> touched_bytes(const Ir& ir, std::span<const StmtId> statements,
                                         const std::set<VarId>& inside, const std::map<BufferId, double>& elements,
                                         Evaluator& values);

} // namespace lw
