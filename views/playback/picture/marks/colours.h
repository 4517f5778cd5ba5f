#pragma once

#include "views/playback/picture/layout/run_facts.h"

#include <QColor>

namespace lw::board {

/// For each run, the colour of each grid. The first run's are the window's, and a stage keeps its colour in the others.
std::vector<std::vector<QColor>> grid_colours(std::span<const RunFacts> runs);
/// Of a thread of the CPU or a block of the GPU.
QColor worker_colour(int32_t number);
/// `share` goes from 0 for the first to 1 for the last.
QColor order_colour(double share);
/// For a point that has been computed that often.
QColor times_colour(int times);
/// What can be read on that fill.
QColor ink_on(const QColor& fill);

} // namespace lw::board
