#include "views/listing/lowered/pass_strip.h"

#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"

#include <QBoxLayout>
#include <QMouseEvent>
#include <QPainter>
#include <QToolButton>
#include <QToolTip>

#include <algorithm>

namespace lw {
namespace {

constexpr int heading_height = 30;
constexpr int track_y = 39;
constexpr int least_label_width = 54;
constexpr int longest_time_bar = 12;

} // namespace

PassTrack::PassTrack(int stops, int width)
    : count(stops), is_labelled(width >= stops * least_label_width),
      left(is_labelled ? width / 2.0 / std::max(stops, 1) : 18), spacing((width - 2 * left) / std::max(stops - 1, 1)) {}

int PassTrack::stop_at(double x) const {
    return std::clamp(qRound((x - left) / std::max(spacing, 1.0)), 0, std::max(count - 1, 0));
}

PassStrip::PassStrip() : button_(new QToolButton) {
    setOrientation(Qt::Horizontal);
    setFocusPolicy(Qt::TabFocus);
    setAccessibleName("Pass");
    setPageStep(1);
    setRange(0, 0);
    button_->setProperty("role", "segment");
    button_->setFocusPolicy(Qt::TabFocus);
    button_->setFixedHeight(22);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 5, metrics::gap, 0);
    layout->addWidget(button_, 0, Qt::AlignTop | Qt::AlignRight);
    fit_height();
}

void PassStrip::set_stops(std::vector<PassStop> stops, int current) {
    stops_ = std::move(stops);
    total_ms_ = 0;
    longest_ms_ = 0;
    for (const PassStop& stop : stops_) {
        total_ms_ += stop.ms;
        longest_ms_ = std::max(longest_ms_, stop.ms);
    }
    const QSignalBlocker quiet(this);
    setRange(0, static_cast<int>(stops_.size()) - 1);
    setValue(current);
    fit_height();
    update();
}

void PassStrip::step_to_change(bool forward) {
    int stop = value();
    do {
        stop += forward ? 1 : -1;
    } while (stop > 0 && stop < maximum() && !stops_[stop].acts);
    setValue(stop);
}

void PassStrip::fit_height() {
    setFixedHeight(!stops_.empty() && track().is_labelled ? 86 : 64);
}

void PassStrip::resizeEvent(QResizeEvent*) {
    fit_height();
}

void PassStrip::mousePressEvent(QMouseEvent* event) {
    if (event->position().y() >= heading_height - 2) {
        mouseMoveEvent(event);
    }
}

void PassStrip::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton)) {
        setValue(track().stop_at(event->position().x()));
    }
}

bool PassStrip::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || stops_.empty()) {
        return QAbstractSlider::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const PassStop& stop = stops_[help->y() < heading_height ? value() : track().stop_at(help->x())];
    const QString text = QString("%1: %2 of %3\n%4%5")
                             .arg(stop.name, format_time(stop.ms), format_time(total_ms_), stop.summary,
                                  stop.acts ? "" : "\nIt changes nothing here.");
    QToolTip::showText(help->globalPos(), plain_tooltip(text), this);
    return true;
}

void PassStrip::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().pane);
    painter.fillRect(0, 0, width(), 1, theme().line);
    if (stops_.empty()) {
        return;
    }
    paint_heading(painter);
    const PassTrack line = track();
    painter.fillRect(QRectF(line.left, track_y - 1, line.x_of(maximum()) - line.left, 2), theme().line);
    painter.fillRect(QRectF(line.left, track_y - 1, line.x_of(value()) - line.left, 2), theme().accent);
    painter.setRenderHint(QPainter::Antialiasing);
    for (int stop = 0; stop <= maximum(); stop++) {
        paint_stop(painter, stop);
        paint_time(painter, stop);
    }
}

void PassStrip::paint_heading(QPainter& painter) const {
    const PassStop& stop = stops_[value()];
    QRect room(metrics::padding, 1, button_->x() - metrics::padding - metrics::gap, heading_height);
    const auto write = [&](const QString& text, const QFont& font, const QColor& color, Qt::Alignment side) {
        painter.setFont(font);
        painter.setPen(color);
        const QString shown = painter.fontMetrics().elidedText(text, Qt::ElideRight, room.width());
        painter.drawText(room, side | Qt::AlignVCenter, shown);
        const int taken = painter.fontMetrics().horizontalAdvance(shown) + metrics::gap;
        room.adjust(side == Qt::AlignLeft ? taken : 0, 0, side == Qt::AlignLeft ? 0 : -taken, 0);
    };
    write(QString("Pass %1 of %2").arg(value() + 1).arg(stops_.size()), ui_font(11), theme().faint, Qt::AlignLeft);
    write(stop.name, ui_font(12, QFont::DemiBold), theme().text, Qt::AlignLeft);
    const bool shows_total = track().is_labelled || value() == maximum();
    write(shows_total ? format_time(total_ms_) + " in all" : format_time(stop.ms), ui_font(11), theme().faint,
          Qt::AlignRight);
    const bool is_idle = !stop.acts && value() < maximum();
    write(is_idle ? "Changes nothing here. " + stop.summary : stop.summary, ui_font(11), theme().muted, Qt::AlignLeft);
}

/// One that changes nothing is small and hollow.
void PassStrip::paint_stop(QPainter& painter, int stop) const {
    const QPointF centre(track().x_of(stop), track_y);
    const QColor color = stop <= value() ? theme().accent : theme().edge;
    painter.setBrush(theme().pane);
    if (stop == value()) {
        painter.setPen(QPen(hasFocus() ? theme().text : color, 2));
        painter.drawEllipse(centre, 7, 7);
    }
    painter.setPen(QPen(color, 1));
    painter.setBrush(stops_[stop].acts ? color : theme().pane);
    painter.drawEllipse(centre, stops_[stop].acts ? 3.5 : 2.5, stops_[stop].acts ? 3.5 : 2.5);
}

void PassStrip::paint_time(QPainter& painter, int stop) const {
    const PassTrack line = track();
    const double share = longest_ms_ > 0 ? stops_[stop].ms / longest_ms_ : 0;
    const bool is_current = stop == value();
    const QColor bar = is_current ? theme().accent : theme().edge;
    const double x = line.x_of(stop);
    if (!line.is_labelled) {
        painter.fillRect(QRectF(x - 2.5, track_y + 10, 5, std::max(qRound(share * longest_time_bar), 1)), bar);
        return;
    }
    const QRectF label(x - line.spacing / 2, track_y + 9, line.spacing, 15);
    painter.setFont(ui_font(10, is_current ? QFont::DemiBold : QFont::Normal));
    painter.setPen(is_current ? theme().text : stops_[stop].acts ? theme().muted : theme().faint);
    painter.drawText(label, Qt::AlignCenter,
                     painter.fontMetrics().elidedText(stops_[stop].name, Qt::ElideRight, qRound(line.spacing) - 3));
    painter.setFont(ui_font(10));
    painter.setPen(theme().faint);
    painter.drawText(label.translated(0, 13), Qt::AlignCenter, format_time(stops_[stop].ms));
    const double length = std::max(share * (least_label_width - 12), 2.0);
    painter.fillRect(QRectF(x - length / 2, track_y + 38, length, 3), bar);
}

} // namespace lw
