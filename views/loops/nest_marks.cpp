#include "views/loops/nest_marks.h"

#include "views/common/style/icons.h"

#include <QPainter>

#include <cmath>

namespace lw {
namespace {

void paint_grid(QPainter& painter, const QRectF& box, int columns, int rows, double radius) {
    constexpr double gap = 2;
    const double side = (box.width() + gap) / columns - gap;
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().text);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            const QPointF corner = box.topLeft() + (side + gap) * QPointF(column, row);
            painter.drawRoundedRect(QRectF(corner, QSizeF(side, side)), radius, radius);
        }
    }
}

} // namespace

void paint_loop_icon(QPainter& painter, QPointF centre, const Nest::Loop& loop) {
    const QRect box(qRound(centre.x()) - 7, qRound(centre.y()) - 7, 14, 14);
    switch (loop.kind) {
    case LoopKind::Serial:
        paint_icon(painter, box, "arrow-repeat", theme().muted);
        break;
    case LoopKind::GpuBlock:
        paint_grid(painter, box.adjusted(1, 1, -1, -1), 2, 2, 1);
        break;
    case LoopKind::GpuThread:
        paint_grid(painter, box.adjusted(1, 1, 0, 0), 3, 3, 1.5);
        break;
    case LoopKind::GpuLane:
        paint_grid(painter, box.adjusted(1, 5, 0, -5), 3, 1, 1.5);
        break;
    case LoopKind::Parallel:
        for (int arrow = 0; arrow < 3; arrow++) {
            const QPointF tip(box.left() + 1.5 + 5 * arrow, box.top() + 13.5);
            const QPointF head[] = {tip, tip + QPointF(-2.3, -4), tip + QPointF(2.3, -4)};
            painter.fillRect(QRectF(tip.x() - 0.6, box.top() + 1, 1.2, 9), theme().text);
            painter.setPen(Qt::NoPen);
            painter.setBrush(theme().text);
            painter.drawPolygon(head, 3);
        }
        break;
    case LoopKind::Vector:
        paint_lanes(painter, QRectF(box.left(), box.top() + 4, 15, 6), 4, 4, theme().muted);
        break;
    case LoopKind::Unrolled:
        paint_ticks(painter, box.adjusted(0, 2, 2, -2), loop.trips.value_or(4), theme().text);
        break;
    }
}

void paint_chevron(QPainter& painter, QPointF centre, bool folded) {
    const QRect box(qRound(centre.x()) - 5, qRound(centre.y()) - 5, 10, 10);
    paint_icon(painter, box, folded ? "chevron-right" : "chevron-down", folded ? theme().text : theme().faint);
}

void paint_lanes(QPainter& painter, const QRectF& strip, int64_t lanes, int64_t used, const QColor& color) {
    const int rows = lanes > 16 ? 2 : 1;
    const int64_t per_row = std::clamp<int64_t>((lanes + rows - 1) / rows, 1, 32);
    const double pitch = std::min(std::floor((strip.width() + 2) / static_cast<double>(per_row)), 10.0);
    const double height = std::floor((strip.height() - rows + 1) / rows);
    const double radius = pitch > 6 ? 1.5 : 0;
    for (int64_t lane = 0; lane < std::min(lanes, rows * per_row); lane++) {
        const int64_t row = lane / per_row;
        const QRectF cell(strip.left() + pitch * static_cast<double>(lane % per_row),
                          strip.top() + (height + 1) * static_cast<double>(row), pitch - (pitch > 6 ? 2 : 1), height);
        const bool hollow = lane >= used;
        painter.setPen(hollow ? QPen(theme().edge) : QPen(Qt::NoPen));
        painter.setBrush(hollow ? QBrush() : QBrush(color));
        painter.drawRoundedRect(hollow ? cell.adjusted(0.5, 0.5, -0.5, -0.5) : cell, radius, radius);
    }
}

void paint_threads(QPainter& painter, const QRectF& strip, int64_t threads, int64_t used, const QColor& color) {
    constexpr int pitch = 5;
    const int64_t per_row = std::max<int64_t>(static_cast<int64_t>(strip.width() + 1) / pitch, 1);
    const int64_t rows = threads > per_row && strip.height() >= 7 ? 2 : 1;
    const int64_t columns = std::min((threads + rows - 1) / rows, per_row);
    const int64_t dots = std::min(threads, rows * columns);
    // Where a dot stands for several threads, some idle ones still make it hollow.
    const int64_t solid = threads > 0 ? std::max<int64_t>(used * dots / threads, 1) : 0;
    for (int64_t dot = 0; dot < dots; dot++) {
        const int64_t row = dot / columns;
        const QPointF centre(strip.left() + 2 + pitch * static_cast<double>(dot % columns),
                             strip.top() + (rows == 1 ? 3 : 1 + pitch * static_cast<double>(row)));
        painter.setPen(dot < solid ? QPen(Qt::NoPen) : QPen(theme().edge, 0.9));
        painter.setBrush(dot < solid ? QBrush(color) : QBrush());
        painter.drawEllipse(centre, dot < solid ? 1.9 : 1.5, dot < solid ? 1.9 : 1.5);
    }
}

void paint_ticks(QPainter& painter, const QRectF& strip, int64_t copies, const QColor& color) {
    const int pitch = static_cast<double>(copies) * 4 <= strip.width() ? 4 : 2;
    const int64_t shown = std::min(copies, static_cast<int64_t>(strip.width()) / pitch);
    for (int tick = 0; tick < shown; tick++) {
        painter.fillRect(QRectF(strip.left() + tick * pitch, strip.top(), pitch / 2.0, strip.height()), color);
    }
}

void paint_rows(QPainter& painter, QPointF centre, const Nest::Allocation& storage, const QColor& color) {
    constexpr int64_t most = 7;
    const int rows = storage.extents.size() < 2
                         ? 1
                         : static_cast<int>(std::clamp<int64_t>(storage.extents[1].value_or(most), 1, most));
    const int thickness = rows <= 3 ? 3 : rows <= 5 ? 2 : 1;
    const int top = qRound(centre.y() - (rows * (thickness + 1) - 1) / 2.0);
    for (int row = 0; row < rows; row++) {
        painter.fillRect(qRound(centre.x()) - 7, top + row * (thickness + 1), 14, thickness, color);
    }
}

} // namespace lw
