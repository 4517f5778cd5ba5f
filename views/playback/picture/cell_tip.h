#pragma once

#include "views/playback/picture/layout/run_facts.h"

namespace lw::board {

/// A few lines of plain text on what a cell is in one tick.
QString cell_tip(const RunFacts& run, CellId cell, Tick tick);

} // namespace lw::board
