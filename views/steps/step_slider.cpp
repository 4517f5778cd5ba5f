#include "views/steps/step_slider.h"

#include "views/common/selection/selection.h"
#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace lw {
namespace {

constexpr int slider_height = 58;
constexpr double track_y = 28;
constexpr double slider_line = 17;

} // namespace

StepSlider::StepSlider(Selection& selection) : selection_(selection) {
    setAccessibleName("Steps of the schedule");
    setOrientation(Qt::Horizontal);
    setFocusPolicy(Qt::StrongFocus);
    setFixedHeight(slider_height);
    setRange(0, 0);
    connect(&selection, &Selection::changed, this, qOverload<>(&QWidget::update));
}

void StepSlider::set_steps(std::vector<ScheduleStep> steps, int current) {
    const QSignalBlocker quiet(this);
    steps_ = std::move(steps);
    setRange(0, std::max(static_cast<int>(steps_.size()) - 1, 0));
    setValue(current);
    update();
}

StopLayout StepSlider::stops() const {
    const QFontMetricsF measure(code_font(12, QFont::Bold));
    return lay_out_stops(steps_, value(), width(),
                         [&](const QString& text) { return measure.horizontalAdvance(text); });
}

bool StepSlider::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || steps_.empty()) {
        return QAbstractSlider::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const ScheduleStep& step = steps_[stops().stop_nearest(help->pos().x())];
    const std::string text = step.text.empty() ? "No schedule" : step.stage + "." + step.text;
    QToolTip::showText(help->globalPos(), plain_tooltip(QString::fromStdString(text)), this);
    return true;
}

void StepSlider::paint_stop(QPainter& painter, const StopLayout& layout, int step) const {
    const Theme& look = theme();
    const QPointF centre(layout.stops[step], track_y);
    const double pitch = layout.stops.size() > 1 ? layout.stops[1] - layout.stops[0] : width();
    const QColor colour = step == 0 ? look.edge : selection_.roster().color(steps_[step].func);
    const bool is_current = step == value();
    if (is_current) {
        const QColor ring = steps_[step].is_illegal ? look.bad : look.accent;
        painter.setPen(Qt::NoPen);
        painter.setBrush(hasFocus() ? look.tint(ring, 0.3) : look.window);
        painter.drawEllipse(centre, 12.0, 12.0);
        painter.setBrush(ring);
        painter.drawEllipse(centre, 8.5, 8.5);
    }
    if (steps_[step].is_illegal) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(look.bad);
        painter.drawEllipse(centre, 7.5, 7.5);
        painter.setPen(QPen(look.on_accent, 1.8, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(centre - QPointF(3, 3), centre + QPointF(3, 3));
        painter.drawLine(centre - QPointF(3, -3), centre + QPointF(3, -3));
    } else if (is_current) {
        painter.setBrush(look.on_accent);
        painter.drawEllipse(centre, 3.0, 3.0);
    } else if (pitch >= 6) {
        const double radius = std::min(pitch * 0.28, 4.5);
        painter.setPen(QPen(colour, radius > 3 ? 2 : 1));
        painter.setBrush(step < value() ? colour : look.window);
        painter.drawEllipse(centre, radius, radius);
    }
}

void StepSlider::paintEvent(QPaintEvent*) {
    if (steps_.empty()) {
        return;
    }
    const Theme& look = theme();
    const StopLayout layout = stops();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const StopLayout::Band& band : layout.bands) {
        const QColor colour = selection_.roster().color(band.func);
        const double reached = std::clamp(layout.stops[value()], band.left, band.right);
        painter.fillRect(QRectF(QPointF(band.left, track_y - 2), QPointF(reached, track_y + 2)), colour);
        painter.fillRect(QRectF(QPointF(reached, track_y - 1), QPointF(band.right, track_y + 1)),
                         look.tint(colour, 0.45));
    }
    for (int step = 0; step < std::ssize(steps_); step++) {
        if (step != value()) {
            paint_stop(painter, layout, step);
        }
    }
    paint_stop(painter, layout, value());
    for (const StopLayout::Words& words : layout.stages) {
        painter.setFont(code_font(12, QFont::Bold));
        painter.setPen(steps_[words.step].stage == steps_[value()].stage ? look.text : look.faint);
        painter.drawText(QRectF(words.left - 2, 0, words.width + 4, slider_line), Qt::AlignCenter, words.text);
    }
    for (const StopLayout::Words& words : layout.calls) {
        const bool is_current = words.step == value();
        painter.setFont(code_font(12, is_current ? QFont::Bold : QFont::Normal));
        painter.setPen(steps_[words.step].is_illegal ? look.bad : is_current ? look.accent : look.muted);
        painter.drawText(QRectF(words.left - 2, track_y + 11, words.width + 4, slider_line), Qt::AlignCenter,
                         words.text);
    }
}

void StepSlider::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void StepSlider::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton) && !steps_.empty()) {
        setSliderPosition(stops().stop_nearest(event->position().x()));
    }
}

} // namespace lw
