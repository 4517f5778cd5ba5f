#pragma once

#include "engine/analysis/cost/counts.h"
#include "engine/analysis/cost/executions.h"

#include <functional>

namespace lw {

/// The arithmetic of one node in one lane.
int operations_in(Expr e);
/// Calls `visit` for the nodes of a value, from where `is_new` holds. It goes into coordinates only where they read
/// memory.
void for_each_value_node(Expr e, const std::function<bool(Expr)>& is_new, const std::function<void(Expr)>& visit);

/// In how many lanes each stage carries out the operation that was written at an origin.
using LanesByOrigin = std::map<std::pair<StageId, OriginId>, double>;

/// Weighs what each statement does by how often it runs, and adds that to the stages, which must be listed already,
/// and to the loops and totals. Without `values`, it leaves out `working_set` and `root_bytes`.
LanesByOrigin tally_work(const Pipeline& pipeline, const Lowered& lowered, const Executions& executions,
                         Evaluator* values, Counts& counts);

} // namespace lw
