#include "views/playback/picture/stamps.h"

#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <cmath>

namespace lw::board {
namespace {

QPen white_pen(double width) {
    return {Qt::white, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin};
}

/// A small sign is in the corner of a cell that has a value, and fills one that is too small for that.
QRectF sign_box(QSizeF size) {
    const double side = std::min(size.width(), size.height());
    const double sign = side >= 17 ? std::max(6.0, std::round(side * 0.11) * 2) : std::round(side * 0.3) * 2;
    const double inset = side >= 17 ? 2.5 : std::floor((side - sign) / 2) + 0.5;
    return {inset, inset, sign, sign};
}

void draw_sign(QPainter& painter, Stamp shape, QSizeF size) {
    const QRectF box = sign_box(size);
    const QPointF centre = box.center();
    painter.setPen(white_pen(1.4));
    painter.drawLine(QLineF(box.left(), centre.y(), box.right(), centre.y()));
    if (shape == Stamp::Plus) {
        painter.drawLine(QLineF(centre.x(), box.top(), centre.x(), box.bottom()));
    } else {
        const double barb = box.width() * 0.4;
        const QPointF head[] = {
            {box.left() + barb, centre.y() - barb}, {box.left(), centre.y()}, {box.left() + barb, centre.y() + barb}};
        painter.drawPolyline(head, 3);
    }
}

void draw_stamp(QPainter& painter, Stamp shape, QSizeF size) {
    const QRectF box({}, size);
    const double side = std::min(size.width(), size.height());
    const double radius = side >= 16 ? 3 : side >= 10 ? 2 : 1;
    QPainterPath rounded;
    rounded.addRoundedRect(box, radius, radius);
    const auto outline = [&](const QPen& pen) {
        const double half = pen.widthF() / 2;
        painter.setPen(pen);
        painter.drawRoundedRect(box.adjusted(half, half, -half, -half), radius - half / 2, radius - half / 2);
    };
    const auto corner = [&](std::initializer_list<QPointF> points) {
        QPainterPath path;
        path.addPolygon(QPolygonF(QList<QPointF>(points)));
        return path.intersected(rounded);
    };
    const double wedge = std::max(5.0, side * 0.33);
    switch (shape) {
    case Stamp::Fill:
        return painter.fillPath(rounded, Qt::white);
    case Stamp::Hairline:
        return outline(white_pen(1));
    case Stamp::Bold:
        return outline(white_pen(side >= 12 ? 2 : 1.5));
    case Stamp::Dashed: {
        QPen pen(Qt::white, 1, Qt::CustomDashLine, Qt::FlatCap);
        pen.setDashPattern({3, 2});
        return outline(pen);
    }
    case Stamp::Hatch:
        painter.setClipPath(rounded, Qt::IntersectClip);
        painter.setPen(white_pen(0.9));
        for (double x = 2; x < size.width() + size.height(); x += 5) {
            painter.drawLine(QLineF(x, 0, x - size.height(), size.height()));
        }
        return;
    case Stamp::Dot:
        return painter.fillRect(
            QRectF(std::floor(size.width() / 2) - 0.25, std::floor(size.height() / 2) - 0.25, 1.5, 1.5), Qt::white);
    case Stamp::Cross: {
        const QRectF inner = box.adjusted(side * 0.27, side * 0.27, -side * 0.27, -side * 0.27);
        painter.setPen(white_pen(side >= 20 ? 1.6 : 1.2));
        painter.drawLine(inner.topLeft(), inner.bottomRight());
        return painter.drawLine(inner.topRight(), inner.bottomLeft());
    }
    case Stamp::Notch:
        return painter.fillPath(
            corner({{size.width() - notch_side(side), 0}, box.topRight(), {size.width(), notch_side(side)}}),
            Qt::white);
    case Stamp::Wedge:
        return painter.fillPath(corner({{0, 0}, {wedge, 0}, {0, wedge}}), Qt::white);
    case Stamp::HollowWedge:
        painter.setPen(white_pen(1.2));
        return painter.drawLine(QLineF(wedge, 0.5, 0.5, wedge));
    case Stamp::BackArrow:
    case Stamp::Plus:
        return draw_sign(painter, shape, size);
    }
}

} // namespace

double notch_side(double cell_side) {
    return cell_side >= 24 ? 15 : cell_side >= 20 ? 13 : std::max(4.0, std::round(cell_side * 0.45));
}

void stamp(Drawing& drawing, Stamp shape, const QRectF& box, const QColor& colour) {
    drawing.stamp(
        box, int(shape), [shape](QPainter& painter, QSizeF size) { draw_stamp(painter, shape, size); }, colour);
}

} // namespace lw::board
