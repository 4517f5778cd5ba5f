#pragma once

#include <QColor>
#include <QRectF>

class QPainter;

namespace lw {

// The marks that several views draw, so that they look alike. Each leaves the painter as it found it.

/// A rounded cell in the colour of a share of the time, from 0 to 1, with that share printed in it.
void paint_heat_cell(QPainter& painter, const QRectF& cell, double share);
/// The selection's fill, with the accent bar at its left.
void paint_selected_row(QPainter& painter, const QRectF& row);
/// A stage's colour as a small square.
void paint_swatch(QPainter& painter, const QPointF& centre, const QColor& color);
/// An outline filled with diagonal strokes: idle time.
void paint_hatched(QPainter& painter, const QRectF& box, const QColor& color);
/// A rounded box with a sharp hairline inside its bounds. Either colour may be `Qt::transparent`.
void paint_box(QPainter& painter, const QRectF& box, const QColor& fill, const QColor& outline, double radius = 4);
/// A short note in a small outlined box that starts at `left_centre`. Returns its width.
double paint_chip(QPainter& painter, const QPointF& left_centre, const QString& text);
/// Why an area shows nothing: an icon, a heading and a sentence, centred in it.
void paint_empty_message(QPainter& painter, const QRect& area, const QString& icon_name, const QString& heading,
                         const QString& detail);
/// Where that message ends.
int empty_message_bottom(const QRect& area, const QString& icon_name, const QString& detail);

} // namespace lw
