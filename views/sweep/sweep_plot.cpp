#include "views/sweep/sweep_plot.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/style/paint.h"
#include "views/common/text/format.h"
#include "views/common/text/writing.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace lw {

SweepPlot::SweepPlot() {
    setAccessibleName("Time at each value");
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(420, 220);
}

void SweepPlot::set_sweep(std::shared_ptr<const Sweep> sweep) {
    lit_ = sweep->points.size() == sweep_->points.size() ? lit_ : -1;
    sweep_ = std::move(sweep);
    layout_ = lay_out_sweep(*sweep_, size());
    update();
}

void SweepPlot::set_present(int index) {
    present_ = index;
    update();
}

void SweepPlot::resizeEvent(QResizeEvent*) {
    layout_ = lay_out_sweep(*sweep_, size());
}

void SweepPlot::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const QRectF& plot = layout_.axis.plot;
    if (lit_ >= 0) {
        const double width = std::min(layout_.column, 48.0);
        paint_box(painter, {layout_.marks[lit_].at.x() - width / 2, plot.top(), width, plot.height()},
                  theme().tint(theme().edge, 0.16), Qt::transparent);
    }
    paint_time_axis(painter, layout_.axis);
    paint_key(painter);
    paint_labels(painter);
    paint_line(painter);
    for (size_t index = 0; index < layout_.marks.size(); index++) {
        paint_mark(painter, index);
    }
    if (sweep_->best) {
        const SweepPoint& best = sweep_->points[*sweep_->best];
        const SweepLayout::Mark& mark = layout_.marks[*sweep_->best];
        paint_chart_note(painter, {mark.at.x(), std::max(mark.at.y() + 17, mark.bottom + 10)}, plot,
                         "best " + format_time(plotted_ms(*sweep_, best, best.run_ms)), theme().good);
    }
}

void SweepPlot::paint_key(QPainter& painter) const {
    QRectF row(16, 6, width() - 32, 20);
    paint_words(painter, row, Qt::AlignLeft,
                sweep_->kind == Sweep::Kind::Size ? "Time per point of the output" : "Time of a run, with quartiles",
                ui_font(11), theme().faint);
    const auto add = [&](const QString& text) {
        row.setRight(row.right() - paint_words(painter, row, Qt::AlignRight, text, ui_font(11), theme().faint) - 26);
        return QPointF(row.right() + 17, row.center().y());
    };
    const auto is_illegal = [](const SweepPoint& point) { return point.state == SweepPoint::State::Illegal; };
    if (std::ranges::any_of(sweep_->points, is_illegal)) {
        paint_icon(painter, QRect(add("does not run").toPoint() - QPoint(5, 5), QSize(10, 10)), "x-lg", theme().bad);
    }
    if (sweep_->settled && sweep_->kind == Sweep::Kind::Factor && sweep_->best) {
        paint_dot(painter, add("within noise of the best"), 3.5, theme().pane, theme().good);
    }
}

void SweepPlot::paint_labels(QPainter& painter) const {
    double widest = 0;
    for (const SweepPoint& point : sweep_->points) {
        widest = std::max(widest, QFontMetricsF(ui_font(11)).horizontalAdvance(QString::fromStdString(point.label)));
    }
    const int every = std::max(static_cast<int>(std::ceil((widest + 10) / layout_.column)), 1);
    for (int index = std::max(present_, 0) % every; index < std::ssize(layout_.marks); index += every) {
        const bool is_present = index == present_;
        const QRectF box(layout_.marks[index].at.x() - widest, layout_.axis.plot.bottom() + 6, 2 * widest + 1, 15);
        paint_words(painter, box, Qt::AlignHCenter, QString::fromStdString(sweep_->points[index].label),
                    ui_font(11, is_present ? QFont::Bold : QFont::Normal), is_present ? theme().text : theme().muted);
        if (is_present) {
            paint_words(painter, box.adjusted(-20, 14, 20, 14), Qt::AlignHCenter, "now", ui_font(10), theme().accent);
        }
    }
}

void SweepPlot::paint_line(QPainter& painter) const {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme().accent, 1.5));
    const auto has_time = [this](size_t index) { return sweep_->points[index].state == SweepPoint::State::Measured; };
    for (size_t index = 1; index < layout_.marks.size(); index++) {
        if (has_time(index - 1) && has_time(index)) {
            painter.drawLine(layout_.marks[index - 1].at, layout_.marks[index].at);
        }
    }
    painter.restore();
}

void SweepPlot::paint_mark(QPainter& painter, size_t index) const {
    const SweepLayout::Mark& mark = layout_.marks[index];
    const SweepPoint::State state = sweep_->points[index].state;
    if (state == SweepPoint::State::Illegal) {
        return paint_icon(painter, QRect(mark.at.toPoint() - QPoint(6, 6), QSize(12, 12)), "x-lg", theme().bad);
    }
    if (state == SweepPoint::State::Waiting) {
        return paint_dot(painter, mark.at, 1.5, theme().edge, Qt::transparent);
    }
    const bool is_good = is_as_good_as_best(*sweep_, index);
    const QColor color = is_good ? theme().good : theme().accent;
    paint_box(painter, {mark.at.x() - 2.5, mark.top, 5, mark.bottom - mark.top}, theme().tint(color, 0.4),
              Qt::transparent, 2);
    if (static_cast<int>(index) == present_) {
        paint_dot(painter, mark.at, 8, Qt::transparent, color);
    }
    paint_dot(painter, mark.at, 3.5, is_good && sweep_->best != index ? theme().pane : color, color);
}

bool SweepPlot::can_take(int index) const {
    return index >= 0 && sweep_->points[index].state != SweepPoint::State::Illegal;
}

void SweepPlot::light(int index) {
    lit_ = index;
    setAccessibleDescription(index < 0 ? QString() : describe_point(*sweep_, index));
    update();
    emit pointed_at(index);
}

void SweepPlot::mouseMoveEvent(QMouseEvent* event) {
    light(layout_.index_at(event->position()));
    setCursor(can_take(lit_) ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void SweepPlot::mousePressEvent(QMouseEvent* event) {
    if (const int index = layout_.index_at(event->position()); can_take(index) && event->button() == Qt::LeftButton) {
        emit taken(index);
    }
}

void SweepPlot::leaveEvent(QEvent*) {
    light(-1);
}

void SweepPlot::keyPressEvent(QKeyEvent* event) {
    const int count = static_cast<int>(sweep_->points.size());
    if ((event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) && count > 0) {
        light(std::clamp((lit_ < 0 ? present_ : lit_) + (event->key() == Qt::Key_Left ? -1 : 1), 0, count - 1));
    } else if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && can_take(lit_)) {
        emit taken(lit_);
    } else {
        event->ignore();
    }
}

} // namespace lw
