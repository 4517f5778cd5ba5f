#pragma once

#include "engine/analysis/nest.h"

#include <QColor>
#include <QRectF>

class QPainter;

namespace lw {

// The small drawings in a nest. The painter must antialias.

/// A circular arrow, three arrows side by side, lanes, a tick for each copy or a grid, in a square of 14 pixels.
void paint_loop_icon(QPainter& painter, QPointF centre, const Nest::Loop& loop);
void paint_chevron(QPainter& painter, QPointF centre, bool folded);
/// One cell for each lane. Those from `used` on are hollow.
void paint_lanes(QPainter& painter, const QRectF& strip, int64_t lanes, int64_t used, const QColor& color);
/// One dot for each thread along an axis of a block, as far as there is room. Those from `used` on are hollow.
void paint_threads(QPainter& painter, const QRectF& strip, int64_t threads, int64_t used, const QColor& color);
/// One tick for each copy of an unrolled body, as far as there is room.
void paint_ticks(QPainter& painter, const QRectF& strip, int64_t copies, const QColor& color);
/// One stripe for each row of a buffer, up to seven.
void paint_rows(QPainter& painter, QPointF centre, const Nest::Allocation& storage, const QColor& color);

} // namespace lw
