#pragma once

#include "engine/backend/source/glsl/glsl.h"
#include "engine/lower/lower.h"
#include "engine/target/target.h"

#include <stop_token>

namespace lw {

/// A kernel in the user's words, as for a device that has float atomics.
struct NamedKernel {
    /// For a file, after the stage that is launched: `blur_y`, `sum.update0`, and `blur_y.2` for its second kernel.
    /// No two of a pipeline differ only in case.
    std::string name;
    /// All that it stores to.
    std::vector<std::string> stages;
    source::GlslKernel glsl;
    /// The Allocate of each of its buffers that is internal.
    std::vector<StmtId> allocations;
};

/// In the order of `kernels_in`. It only reads the Ir, and throws Cancelled.
std::vector<NamedKernel> named_kernels(const Pipeline& pipeline, const Lowered& lowered, const Target& target,
                                       const std::stop_token& stop = {});

} // namespace lw
