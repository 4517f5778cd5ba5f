#pragma once

// How Halide's `Pipeline::get_func` counts Funcs, by which printed schedules and those of autoschedulers find theirs.

#include "engine/pipeline/pipeline.h"

#include <unordered_map>

namespace lw {

/// What Halide calls the Funcs that here take the name of a variable: `f`, `lambda`, `repeat_edge`.
using HalideNames = std::unordered_map<FuncId, std::string>;

/// A Func of Halide's pipeline, which has more than ours.
struct CountedFunc {
    /// Absent for the one that wraps an input.
    FuncId func;
    BufferId input;
    /// It is one of those that `func`, a boundary condition, is built from.
    bool is_inside = false;

    bool operator==(const CountedFunc&) const = default;
};

/// Each after its producers, which are taken in the order of their names, and namesakes as they are first met. It reads
/// the algorithm alone.
std::vector<CountedFunc> halide_order(const Pipeline& pipeline, const std::vector<FuncId>& outputs,
                                      const HalideNames& names);

} // namespace lw
