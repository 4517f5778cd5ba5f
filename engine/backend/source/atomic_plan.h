#pragma once

#include "engine/ir/ir.h"

namespace lw::source {

/// How an Atomic in a kernel, which has one Store, becomes one instruction or one compare-and-swap loop. All that does
/// not depend on the stored element runs before, as usual.
struct AtomicPlan {
    StmtId store;
    /// What the instruction or the loop stands for: the Store, or a branch around it that depends on the element.
    StmtId step;
    /// The Lets before the step that depend on the element. Each attempt binds them again.
    std::vector<StmtId> lets;
    /// If `operand` is defined, one instruction applies this to the element.
    Op op = Op::Add;
    Expr operand;
};

AtomicPlan plan_atomic(const Ir& ir, StmtId atomic, bool has_float_atomics);

} // namespace lw::source
