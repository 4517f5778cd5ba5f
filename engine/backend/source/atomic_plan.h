#pragma once

#include "engine/ir/ir.h"

#include <unordered_map>
#include <unordered_set>

namespace lw::source {

/// How an Atomic becomes steps that a device has. All that does not depend on the stored elements runs as usual. Each
/// Store is then one instruction or one compare-and-swap loop, unless the stores depend on each other and need a lock.
struct AtomicPlan {
    struct Step {
        StmtId store;
        /// One instruction applies this to the element, if `operand` is defined.
        Op op = Op::Add;
        Expr operand;
    };

    bool needs_lock = false;
    /// The Lets that depend on the stored elements. They wait until a step has read those.
    std::unordered_set<StmtId> waiting;
    /// By the statement that a step runs: its Store, or a branch around it that depends on the element.
    std::unordered_map<StmtId, Step> steps;
};

AtomicPlan plan_atomic(const Ir& ir, StmtId atomic, bool has_float_atomics);

} // namespace lw::source
