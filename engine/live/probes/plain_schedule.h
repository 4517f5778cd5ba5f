#pragma once

#include "engine/pipeline/pipeline.h"

namespace lw {

/// Drops the schedule of a pipeline that has not been lowered. What it inlined stays inlined, but for `stored`. All
/// else is computed at the root, on the CPU, with parallel rows where that is always legal. Funcs keep their ids.
void apply_plain_schedule(Pipeline& pipeline, FuncId stored);

/// Makes a copy of a Func the pipeline's one output, and gives its buffers.
std::vector<BufferId> make_only_output(Pipeline& pipeline, FuncId func);

} // namespace lw
