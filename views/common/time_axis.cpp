#include "views/common/time_axis.h"

#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/common/text/writing.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

constexpr double least_axis_span = 1.3;
constexpr double tick_room = 24;

/// Each is a multiple of one round step.
std::vector<double> even_ticks(double least, double greatest, double wanted) {
    const double rough = (greatest - least) / wanted;
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double digit = rough / decade;
    const double step = decade * (digit > 5 ? 10 : digit > 2 ? 5 : 2);
    std::vector<double> ticks;
    for (int count = static_cast<int>(std::ceil(least / step)); count * step <= greatest; count++) {
        ticks.push_back(count * step);
    }
    return ticks;
}

std::vector<double> decade_ticks(double least, double greatest, const std::vector<int>& digits) {
    std::vector<double> ticks;
    for (int power = static_cast<int>(std::floor(std::log10(least))); std::pow(10, power) <= greatest; power++) {
        for (const int digit : digits) {
            if (const double tick = digit * std::pow(10, power); tick >= least && tick <= greatest) {
                ticks.push_back(tick);
            }
        }
    }
    return ticks;
}

std::vector<double> ticks_of(const TimeAxis& axis) {
    const double span = axis.greatest_ms / axis.least_ms;
    const double wanted = std::clamp(axis.plot.height() / tick_room, 3.0, 7.0);
    if (span < 6) {
        return even_ticks(axis.least_ms, axis.greatest_ms, wanted);
    }
    const double per_decade = wanted / std::log10(span);
    return decade_ticks(axis.least_ms, axis.greatest_ms,
                        per_decade >= 3   ? std::vector{1, 2, 5}
                        : per_decade >= 2 ? std::vector{1, 3}
                                          : std::vector{1});
}

} // namespace

double TimeAxis::y(double ms) const {
    const double rise = std::log(std::max(ms, least_ms) / least_ms) / std::log(greatest_ms / least_ms);
    return plot.bottom() - rise * plot.height();
}

TimeAxis fit_time_axis(std::span<const double> times_ms, const QRectF& plot) {
    std::vector<double> times(times_ms.begin(), times_ms.end());
    std::erase_if(times, [](double ms) { return ms <= 0; });
    if (times.empty()) {
        return {.plot = plot};
    }
    const auto [least, greatest] = std::ranges::minmax(times);
    const double span = std::max(greatest / least, least_axis_span);
    const double middle = std::sqrt(least * greatest);
    // In pixels. The foot has room for a note under the lowest point.
    const double height = std::max(plot.height() - 34, 20.0);
    TimeAxis axis{plot, middle / std::pow(span, 0.5 + 26 / height), middle * std::pow(span, 0.5 + 8 / height)};
    axis.ticks = ticks_of(axis);
    return axis;
}

QString tick_label(double ms) {
    const Quantity time = time_quantity(ms);
    return QString::number(time.figure.toDouble()) + ' ' + time.unit;
}

void paint_time_axis(QPainter& painter, const TimeAxis& axis) {
    double last = axis.plot.bottom() + tick_room / 2;
    for (const double tick : axis.ticks) {
        const double y = std::round(axis.y(tick));
        if (last - y >= 15) {
            painter.fillRect(QRectF(axis.plot.left(), y, axis.plot.width(), 1), theme().line);
            paint_words(painter, {0, y - 7, axis.plot.left() - 6, 14}, Qt::AlignRight, tick_label(tick), ui_font(10),
                        theme().faint);
            last = y;
        }
    }
    painter.fillRect(QRectF(axis.plot.left(), axis.plot.bottom(), axis.plot.width(), 1), theme().edge);
}

void paint_dot(QPainter& painter, const QPointF& centre, double radius, const QColor& fill, const QColor& outline) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(outline, 1.4));
    painter.setBrush(fill);
    painter.drawEllipse(centre, radius, radius);
    painter.restore();
}

void paint_chart_note(QPainter& painter, const QPointF& centre, const QRectF& bounds, const QString& text,
                      const QColor& color) {
    const QFont font = ui_font(11, QFont::Medium);
    const double width = QFontMetricsF(font).horizontalAdvance(text) + 6;
    const double left = std::max(std::min(centre.x() - width / 2, bounds.right() - width), bounds.left());
    const QRectF box(qRound(left), qRound(centre.y() - 7), width, 14);
    paint_box(painter, box, theme().pane, Qt::transparent, 2);
    paint_words(painter, box, Qt::AlignHCenter, text, font, color);
}

} // namespace lw
