#pragma once

#include "views/common/style/order_colours.h"
#include "views/playback/picture/layout/run_facts.h"

#include <QColor>

namespace lw::board {

/// For each run, the colour of each grid. The first run's are the window's, and a stage keeps its colour in the others.
std::vector<std::vector<QColor>> grid_colours(std::span<const RunFacts> runs);
/// For a point that has been computed that often.
QColor times_colour(int times);

} // namespace lw::board
