#pragma once

#include "engine/lower/lowering.h"

namespace lw {

// Each pass takes the program so far and gives the next. Those before infer_bounds take and give none.

/// Leaves `Lowering::constrained`, and the layout of each of the caller's buffers.
StmtId apply_constraints(Lowering& cx, StmtId program);

/// Leaves a StageBody for each stage that is not inlined, with every coordinate bounded.
StmtId inline_funcs(Lowering& cx, StmtId program);

/// Needs the StageBodies. Leaves the loop tree, without its ranges, or rejects an illegal compute or store level.
StmtId build_loop_tree(Lowering& cx, StmtId program);

/// Needs the loop tree. Rejects, or warns of, directives for storage that a Func does not have.
StmtId check_storage_directives(Lowering& cx, StmtId program);

/// Needs the loop tree. Leaves a program with every loop's range, in which windows slide. Vector and unrolled loops
/// start at zero and have constant extents. Allocations have no shape yet.
StmtId infer_bounds(Lowering& cx, StmtId program);

/// Leaves `Lowering::touched`, and as the region of each Storage all that is touched in it. Changes no statement.
StmtId find_footprints(Lowering& cx, StmtId program);

/// Needs `Lowering::touched`, and adds nothing to it. Adds the Prefetches.
StmtId add_prefetches(Lowering& cx, StmtId program);

/// Needs `Lowering::touched`. Turns storage of which only a window is live at a time into a ring.
StmtId fold_storage(Lowering& cx, StmtId program);

/// Needs the region of each Storage. Gives each allocation its shape, order and kind of memory.
StmtId size_storage(Lowering& cx, StmtId program);

/// Needs the shapes. Hoists the allocations that have a ring buffer, and gives each a last dimension for its slots.
StmtId add_ring_buffers(Lowering& cx, StmtId program);

/// Needs the folds and ring buffers. Adds the Forks and Signals. From here on a Loop may stand on both sides of a Fork.
StmtId fork_async_producers(Lowering& cx, StmtId program);

/// Needs the shapes. Hoists the other allocations, which keeps each Fork where its Func is stored.
StmtId hoist_storage(Lowering& cx, StmtId program);

/// Needs the coordinates as they will stay. Puts each memoized Produce in a Cached.
StmtId memoize_productions(Lowering& cx, StmtId program);

/// Needs `Lowering::touched`. Checks, before anything is computed, that the caller's buffers obey their constraints and
/// hold all that is touched.
StmtId add_checks(Lowering& cx, StmtId program);

/// Leaves no promises, so no pass after it may work out a region. Also removes loops of one turn, and the names of
/// bounds that are only a coordinate plus a constant.
StmtId simplify_program(Lowering& cx, StmtId program);

/// Runs a production only if a select that is decided by then may take its values.
StmtId skip_unused_stages(Lowering& cx, StmtId program);

/// Narrows the loops of a stage with where-conditions to the turns in which those can hold.
StmtId trim_loops(Lowering& cx, StmtId program);

/// Puts each outermost GPU loop in a Kernel. Leaves no threads that meet in an Atomic of several Stores.
StmtId mark_kernels(Lowering& cx, StmtId program);

/// Leaves in the loops of a Kernel only allocations that are one thread's own. The shared ones stand around its loops,
/// and the rest around the Kernel.
StmtId place_kernel_storage(Lowering& cx, StmtId program);

/// Needs what place_kernel_storage leaves. Adds a Barrier wherever two threads of a block could meet in an element.
StmtId add_barriers(Lowering& cx, StmtId program);

/// Needs the Barriers. Leaves each Kernel in the form of `engine/ir/kernel.h`, which later passes keep.
StmtId fuse_threads(Lowering& cx, StmtId program);

/// Splits edges and tails off loops, so that the steady state has no clamps, shifts or guards. Leaves no Likely.
StmtId partition_loops(Lowering& cx, StmtId program);

/// Leaves no unrolled loops, and no vector loop inside another.
StmtId unroll_loops(Lowering& cx, StmtId program);

/// Needs what unroll_loops leaves. Leaves no vector loops.
StmtId vectorize_loops(Lowering& cx, StmtId program);

/// Needs the vectors. Leaves an Atomic only where the turns of a parallel loop may meet in one element.
StmtId drop_needless_atomics(Lowering& cx, StmtId program);

/// Moves the clamps that an innermost loop does not change out of it.
StmtId hoist_clamps(Lowering& cx, StmtId program);

/// Needs the accesses as they will stay. Adds the Transfers, and puts what kernels touch on the Heap.
StmtId add_transfers(Lowering& cx, StmtId program);

/// Moves the Checks of the prologue from the program to `Lowered::prologue`, where they still serve to choose a size.
StmtId remove_prologue(Lowering& cx, StmtId program);

/// Leaves no let that nothing reads.
StmtId remove_unused_lets(Lowering& cx, StmtId program);

/// Leaves no witness, and nothing that was there for one alone.
StmtId drop_witnesses(Lowering& cx, StmtId program);

} // namespace lw
