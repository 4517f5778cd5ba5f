#pragma once

#include "engine/lower/lowering.h"

namespace lw {

/// The checks of what the rest of the program takes for granted: constraints on buffers, `add_requirement`, and that
/// some specialization applies where there is a `specialize_fail`. They use only scalar inputs and shapes.
std::vector<StmtId> precondition_checks(Lowering& cx);

} // namespace lw
