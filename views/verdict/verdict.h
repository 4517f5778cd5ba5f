#pragma once

#include "engine/live/compare/change.h"

#include <QColor>
#include <QFont>
#include <QRectF>

#include <optional>

class QPainter;

namespace lw {

// How a change of time looks in every view.

/// Good, faint or bad.
QColor verdict_color(const TimeChange& change);
/// A triangle that points down for faster and up for slower. Empty within noise.
QString verdict_icon(const TimeChange& change);
/// "1.80× faster", "within noise". Without a finite factor, just "faster".
QString verdict_text(const TimeChange& change);
/// What the runs leave open: "between 1.74× faster and 1.86× faster". Empty after too few rounds.
QString verdict_range(const TimeChange& change);
/// The triangle and the text, at the right end of `box`.
void paint_verdict(QPainter& painter, const QRectF& box, const TimeChange& change);
/// For a narrow cell: the triangle and the factor, or "within noise".
void paint_change(QPainter& painter, const QRect& cell, const std::optional<TimeChange>& change, QFont::Weight weight);

} // namespace lw
