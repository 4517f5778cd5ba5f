#pragma once

#include "engine/ir/evaluate.h"
#include "engine/lower/lower.h"
#include "engine/runtime/buffer.h"

#include <map>

namespace lw::plain {

/// A lowered program with numbers for its sizes, folded again in an arena of its own. Each array starts at zero and
/// has its outermost dimension first, as in C, and that is the order of all coordinates and shapes here.
/// Origins and BufferIds are the pipeline's. The `replaces` of a Site is the pipeline's statement.
struct SizedProgram {
    /// An input, an output or a constant.
    struct Given {
        BufferId buffer;
        std::vector<Buffer::Dimension> dimensions;
    };

    std::unique_ptr<Ir> ir = std::make_unique<Ir>();
    /// It has no Check, no Free and no Transfer. A Let may be unused.
    StmtId root;
    /// Inputs, outputs, and then the constants that are read.
    std::vector<Given> buffers;
    /// The scalar inputs that are still variables.
    std::vector<VarId> scalars;
    /// Those that shape the loops, and so were replaced by their values. The variables are the pipeline's.
    std::map<VarId, Scalar> settled;
};

SizedProgram at_current_sizes(const Pipeline& pipeline, const Lowered& lowered, Evaluator& values);

} // namespace lw::plain
