#pragma once

#include "engine/ir/evaluate.h"

#include <stop_token>

namespace lw {

/// How often each statement of a program runs. The lists are by the statement's index.
struct Executions {
    std::vector<double> times;
    /// Of a For, the times that it has a turn. Of a Store, the lanes that it writes in all. Of an Allocate, the most
    /// elements that it has.
    std::vector<double> amounts;
    bool exact = true;
};

/// Throws Cancelled.
Executions count_executions(const Ir& ir, StmtId program, Evaluator& values, const std::stop_token& stop);

} // namespace lw
