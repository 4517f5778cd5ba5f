#pragma once

#include "engine/analysis/nest.h"
#include "views/common/selection/run_point.h"

#include <QColor>
#include <QRectF>

namespace lw {

/// A pip for each turn of a loop, or a bar where they are too many, and at the right its variable's value. `turn` is
/// null while the run is not in the loop.
void paint_turns(QPainter& painter, const QRectF& room, const Nest::Loop& loop, const RunPoint::Loop* turn,
                 const QColor& color);

} // namespace lw
