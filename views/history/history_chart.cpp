#include "views/history/history_chart.h"

#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"
#include "views/common/text/writing.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>

namespace lw {

HistoryChart::HistoryChart(const VersionList& list) : list_(list) {
    setAccessibleName("Time of each version");
    setMouseTracking(true);
}

void HistoryChart::follow_list() {
    reveal(list_.index_of(list_.current));
}

void HistoryChart::set_lit(int index) {
    lit_ = index;
    reveal(index);
}

void HistoryChart::reveal(int index) {
    if (index >= 0) {
        const int newer = static_cast<int>(list_.entries.size()) - 1 - index;
        hidden_newest_ = std::clamp(hidden_newest_, newer + 1 - chart_capacity(width()), newer);
    }
    arrange();
}

void HistoryChart::arrange() {
    const int most_hidden = std::max(static_cast<int>(list_.entries.size()) - chart_capacity(width()), 0);
    hidden_newest_ = std::clamp(hidden_newest_, 0, most_hidden);
    chart_ = lay_out_chart(list_, size(), hidden_newest_);
    update();
}

void HistoryChart::resizeEvent(QResizeEvent*) {
    arrange();
}

void HistoryChart::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const QRectF& plot = chart_.axis.plot;
    if (const VersionChart::Point* lit = chart_.find(lit_)) {
        paint_box(painter, {lit->at.x() - 8, plot.top(), 16, plot.height()}, theme().tint(theme().edge, 0.16),
                  Qt::transparent, 3);
    }
    paint_time_axis(painter, chart_.axis);
    paint_dividers(painter);
    paint_baseline(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme().accent, 1.5));
    for (const std::vector<QPointF>& line : chart_.lines) {
        painter.drawPolyline(line.data(), static_cast<int>(line.size()));
    }
    for (const VersionChart::Point& point : chart_.points) {
        paint_point(painter, point);
    }
    const VersionEntry* best = list_.best();
    if (const VersionChart::Point* point = best ? chart_.find(list_.index_of(best->version->number)) : nullptr) {
        paint_chart_note(painter, point->at + QPointF(0, 16), plot, "best " + format_time(best->version->run_ms),
                         theme().good);
    }
}

void HistoryChart::paint_dividers(QPainter& painter) const {
    const QRectF& plot = chart_.axis.plot;
    for (const VersionChart::Divider& divider : chart_.dividers) {
        painter.setPen(QPen(theme().warn, 1, Qt::DotLine));
        painter.drawLine(QLineF(divider.x, plot.top(), divider.x, plot.bottom()));
        if (!divider.label.isEmpty()) {
            paint_chart_note(painter, {divider.x, plot.top() - 8}, rect(), divider.label, theme().warn);
        }
    }
}

void HistoryChart::paint_baseline(QPainter& painter) const {
    if (!chart_.baseline) {
        return;
    }
    const QLineF line = *chart_.baseline;
    painter.setPen(QPen(theme().muted, 1, Qt::DashLine));
    painter.drawLine(line);
    // The name goes wherever no point is.
    for (const QPointF centre : {line.p2() + QPointF(-24, -9), line.p1() + QPointF(26, 10),
                                 line.p2() + QPointF(-24, 10), line.p1() + QPointF(26, -9)}) {
        const QRectF room(centre - QPointF(34, 22), QSizeF(68, 34));
        if (std::ranges::none_of(chart_.points, [&](const auto& point) { return room.contains(point.at); })) {
            paint_chart_note(painter, centre, chart_.axis.plot, "baseline", theme().muted);
            return;
        }
    }
}

void HistoryChart::paint_point(QPainter& painter, const VersionChart::Point& point) const {
    const VersionEntry& entry = list_.entries[point.index];
    const int number = entry.version->number;
    const bool is_current = number == list_.current;
    const bool is_best = &entry == list_.best();
    const QColor color = is_best ? theme().good : point.is_record ? theme().accent : theme().faint;
    if (is_current) {
        paint_dot(painter, point.at, 7.5, theme().pane, is_best ? theme().good : theme().accent);
    }
    if (number == list_.baseline) {
        paint_box(painter, {point.at - QPointF(4, 4), QSizeF(8, 8)}, is_best ? color : theme().text, Qt::transparent,
                  1);
    } else {
        paint_dot(painter, point.at, is_best ? 3.5 : 2.6, point.is_record || is_best ? color : theme().pane, color);
    }
    if (point.is_named) {
        paint_words(painter, {point.at.x() - 20, chart_.axis.plot.bottom() + 4, 40, 14}, Qt::AlignHCenter,
                    version_name(number), ui_font(10, is_current ? QFont::Bold : QFont::Normal),
                    is_current ? theme().text : theme().faint);
    }
}

void HistoryChart::mouseMoveEvent(QMouseEvent* event) {
    const int index = chart_.index_at(event->position());
    setCursor(index < 0 ? Qt::ArrowCursor : Qt::PointingHandCursor);
    emit pointed_at(index);
}

void HistoryChart::mousePressEvent(QMouseEvent* event) {
    if (const int index = chart_.index_at(event->position()); index >= 0 && event->button() == Qt::LeftButton) {
        emit clicked(index, event->modifiers());
    }
}

void HistoryChart::wheelEvent(QWheelEvent* event) {
    constexpr int angle_per_version = 30;
    hidden_newest_ += (event->angleDelta().x() + event->angleDelta().y()) / angle_per_version;
    arrange();
}

void HistoryChart::contextMenuEvent(QContextMenuEvent* event) {
    if (const int index = chart_.index_at(event->pos()); index >= 0) {
        emit menu_wanted(index, event->globalPos());
    }
}

bool HistoryChart::event(QEvent* event) {
    if (event->type() == QEvent::Leave) {
        emit pointed_at(-1);
    } else if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const int index = chart_.index_at(help->pos());
        QToolTip::showText(help->globalPos(), index < 0 ? QString() : version_tooltip(list_, list_.entries[index]),
                           this);
        return true;
    }
    return QWidget::event(event);
}

} // namespace lw
