#pragma once

// Remedies that make a consumer work on a small tile, so that a producer can live in registers.

#include "engine/analysis/advice/finding.h"

namespace lw::advising {

/// Keeps the sums of a few vectors by a few rows, so that they overlap and each load serves several.
Remedies register_tiles(const Situation& situation, const RunningStage& reduction);
/// Reads a square of a Func or an input along its rows, and turns it in registers or in a block's shared memory.
Remedies turned_tiles(const Situation& situation, const RunningStage& consumer, BufferId read);

} // namespace lw::advising
