#pragma once

// What the algorithm asks for, whatever the schedule.

#include "engine/ir/evaluate.h"

#include <map>

namespace lw {

struct Pipeline;

/// The points of each definition, those of inlined Funcs too, if every Func were computed once at the root: the box
/// that its consumers read, times its domain. One that has no bound is left out. `order` has producers first.
std::map<StageId, double> needed_points(const Pipeline& pipeline, std::span<const FuncId> order, Evaluator& values);

/// At how many different coordinates one point of a stage calls each inlined Func, directly or through others.
std::map<FuncId, int> inlined_calls(const Pipeline& pipeline, StageId stage,
                                    const std::function<bool(FuncId)>& is_inlined);

} // namespace lw
