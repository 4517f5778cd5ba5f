#pragma once

// What the passes ask about GPU loops, before and after they have become the loops of a Kernel.

#include "engine/ir/kernel.h"
#include "engine/lower/lowering.h"

#include <unordered_set>

namespace lw {

constexpr bool is_block_loop(LoopKind kind) {
    return kind == LoopKind::GpuBlock;
}

constexpr bool is_thread_loop(LoopKind kind) {
    return kind == LoopKind::GpuThread || kind == LoopKind::GpuLane;
}

/// Whether the loop tree has a GPU loop.
bool launches_kernels(const Lowering& cx);

/// Whether a place is a GPU loop or stands inside one.
bool is_on_device(const Lowering& cx, PlaceId place);

/// Whether a statement is of this kind or has one inside.
template <typename Kind>
bool contains(const Ir& ir, StmtId id) {
    bool found = ir[id].as<Kind>() != nullptr;
    for (const StmtId child : children(ir[id])) {
        found = found || contains<Kind>(ir, child);
    }
    return found;
}

/// Replaces each Kernel by what `map` makes of it.
StmtId map_kernels(Ir& ir, StmtId program, const std::function<StmtId(StmtId)>& map);

/// The most that an int32 can be as the chosen variables take all their values, in terms of the others.
/// It is undefined if there is no such bound.
Expr largest_over(Expr e, const std::function<bool(VarId)>& is_chosen);

/// Bounds on the sizes in a Kernel that the host can work out before the launch.
class LaunchBounds {
public:
    LaunchBounds(Lowering& cx, StmtId kernel);

    struct Bound {
        Expr value;
        /// Whether it is known not to be far above the largest value.
        bool is_tight = true;
    };

    /// Rejects the pipeline if there is none, and blames `stmt`.
    Bound operator()(Expr extent, StmtId stmt) const;

private:
    Lowering& cx_;
    std::unordered_set<VarId> inner_;
};

} // namespace lw
