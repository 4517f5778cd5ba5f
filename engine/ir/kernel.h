#pragma once

#include "engine/ir/ir.h"

#include <functional>

namespace lw {

/// The parts of a Kernel, whose body has this form:
///
///     one to three GpuBlock loops, each directly in the last
///         Allocates in GpuShared memory
///         one to three GpuThread loops, each directly in the last
///             what each thread runs
///         the Frees of those Allocates
///
/// These loops start at zero. Their extents, and the extents of the shared Allocates, use only variables that are bound
/// outside the Kernel, so the host knows them before the launch. The mins of a shared Allocate are zero.
///
/// What a thread runs has Serial loops, Lets, Ifs, Stores, Atomics, Barriers, Produces, Checks, Prints, and Allocates
/// of constant extents that are the thread's own. It may have vectors of any length. Storage that fits neither there
/// nor in shared memory is allocated outside the Kernel, with a part for each block or thread. Every buffer that is
/// allocated outside is on the Heap, and a Transfer has made it current on the device, unless it is a Constant.
struct KernelParts {
    /// For statements, innermost first: x, then y, then z.
    std::vector<StmtId> blocks;
    std::vector<StmtId> threads;
    /// Allocate statements.
    std::vector<StmtId> shared;
    /// What each thread runs.
    StmtId body;
};

KernelParts parts_of(const Ir& ir, StmtId kernel);

/// The most loops of some kinds that stand one inside the other in a statement, itself included. Axes are counted from
/// the inside, so a GPU loop's axis is the depth of its body.
int loop_depth(const Ir& ir, StmtId stmt, const std::function<bool(LoopKind)>& counts);

/// The Kernels under `root`, in the order of the program.
std::vector<StmtId> kernels_in(const Ir& ir, StmtId root);

} // namespace lw
