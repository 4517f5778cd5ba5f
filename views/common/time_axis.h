#pragma once

#include <QColor>
#include <QRectF>
#include <QString>

#include <span>
#include <vector>

class QPainter;

namespace lw {

/// The upright axis of a chart of times. It is logarithmic, so that equal steps are equal factors.
struct TimeAxis {
    QRectF plot;
    double least_ms = 1;
    double greatest_ms = 2;
    /// Round times, from the least up.
    std::vector<double> ticks;

    double y(double ms) const;
};

/// Holds all the times above zero. It spans some 30% at least, so that noise does not look like a trend.
TimeAxis fit_time_axis(std::span<const double> times_ms, const QRectF& plot);
/// Without needless zeros: "2 ms", "2.5 ms".
QString tick_label(double ms);
/// The grid, with its labels to the left of the plot, and the line at its foot.
void paint_time_axis(QPainter& painter, const TimeAxis& axis);

/// A disc on a chart. Either colour may be `Qt::transparent`.
void paint_dot(QPainter& painter, const QPointF& centre, double radius, const QColor& fill, const QColor& outline);
/// A few words on a patch of the pane's colour, as near to being centred on `centre` as `bounds` allows.
void paint_chart_note(QPainter& painter, const QPointF& centre, const QRectF& bounds, const QString& text,
                      const QColor& color);

} // namespace lw
