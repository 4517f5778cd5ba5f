#pragma once

#include "engine/lower/lowering.h"

namespace lw {

struct Widened {
    StmtId body;
    /// If some statement runs lane by lane in every turn, this says where, as in "where a guard differs".
    std::string_view fallback;
};

/// Runs the lanes of the vector loop `loop` in step, statement by statement. `body` is what separate_lanes has made of
/// its own. In the tail of a partitioned loop, short code counts for more than speed.
Widened widen(Lowering& cx, StmtId loop, StmtId body, bool in_tail);

} // namespace lw
