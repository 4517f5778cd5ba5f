#pragma once

#include "engine/analysis/cost/counts.h"
#include "engine/ir/ir.h"

#include <fmt/core.h>

namespace lw {

/// How often the Stmt interpreter began each statement, to hold Counts against.
class StatementTrace {
public:
    explicit StatementTrace(const Ir& ir) : ir_(ir), times_(ir.stmt_count()) {}

    /// As the interpreter's delegate.
    bool operator()(StmtId id) {
        times_[id.index]++;
        return false;
    }

    double times(StmtId id) const { return times_[id.index]; }

    /// The first statement that was counted wrongly, or nothing.
    std::string disagreement(const Counts& counts) const {
        for (StmtId id{0}; id.index < std::ssize(times_); id.index++) {
            if (is_traced(ir_[id]) && counts.times(id) != times(id)) {
                return fmt::format("statement {} ran {} times, but was counted {} times", id.index, times(id),
                                   counts.times(id));
            }
        }
        return {};
    }

private:
    /// The interpreter runs the grid of a kernel, and frees its shared memory, without telling its delegate.
    static bool is_traced(const Stmt& stmt) {
        return !stmt.as<Block>() && !stmt.as<Free>() && !(stmt.as<For>() && is_gpu(stmt.as<For>()->kind));
    }

    const Ir& ir_;
    std::vector<double> times_;
};

} // namespace lw
