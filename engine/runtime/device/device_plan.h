#pragma once

#include "engine/ir/ir.h"

#include <unordered_map>
#include <unordered_set>

namespace lw {

/// What the runtime needs to know of a program's Transfers, and can tell from where they stand.
struct DevicePlan {
    DevicePlan(const Ir& ir, StmtId root);

    /// An Allocate of each internal buffer.
    std::unordered_map<BufferId, StmtId> allocations;
    /// For a Transfer inside a Fork, the innermost side that it is in.
    std::unordered_map<StmtId, StmtId> fork_sides;
    /// Transfers of outputs to the host that only serve the caller: no statement of the host touches the buffer later.
    std::unordered_set<StmtId> for_caller;
};

} // namespace lw
