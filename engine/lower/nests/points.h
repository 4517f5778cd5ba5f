#pragma once

#include "engine/lower/nests/witnesses.h"

namespace lw {

/// What a stage does at one position: its conditions that read memory, its effects and its stores.
StmtId write_point(Lowering& cx, const WitnessSite& where);

} // namespace lw
