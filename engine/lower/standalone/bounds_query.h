#pragma once

#include "engine/lower/lower.h"
#include "engine/lower/standalone/parameters.h"

namespace lw {

/// What answers a caller who passes a buffer without memory, to learn which shape it needs.
struct BoundsQuery {
    /// In the readable form, and with the same free variables as the pipeline's. It only stores into `shapes`.
    StmtId program;
    /// An Output of int32 with one dense dimension that starts at zero. For each dimension of each buffer among the
    /// parameters, in their order, it gets a min, an extent and a stride, and then the min and the extent of the part
    /// that is touched, which those must cover. The places of an unused buffer are left as they are.
    BufferId shapes;
};

BoundsQuery make_bounds_query(Pipeline& pipeline, const Lowered& lowered, std::span<const Parameter> parameters);

} // namespace lw
