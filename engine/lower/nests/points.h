#pragma once

#include "engine/lower/nests/stage_loops.h"

namespace lw {

/// What a stage does at one position: its conditions that read memory, its effects and its stores.
StmtId write_point(Lowering& cx, PlaceId point, const NestLoops::Position& position);

} // namespace lw
