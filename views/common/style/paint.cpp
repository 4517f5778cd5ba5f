#include "views/common/style/paint.h"

#include "views/common/style/fonts.h"
#include "views/common/style/icons.h"
#include "views/common/text/format.h"

#include <QPainter>

namespace lw {

void paint_box(QPainter& painter, const QRectF& box, const QColor& fill, const QColor& outline, double radius) {
    const double inset = outline.alpha() == 0 ? 0 : 0.5;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(outline);
    painter.setBrush(fill);
    painter.drawRoundedRect(box.adjusted(inset, inset, -inset, -inset), radius, radius);
    painter.restore();
}

void paint_heat_cell(QPainter& painter, const QRectF& cell, double share) {
    paint_box(painter, cell, theme().heat(share), Qt::transparent, 2);
    painter.save();
    painter.setFont(ui_font(10, QFont::Medium));
    painter.setPen(theme().on_heat(share));
    painter.drawText(cell.adjusted(0, 0, -3, 0), Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip,
                     format_heat(share));
    painter.restore();
}

void paint_selected_row(QPainter& painter, const QRectF& row) {
    painter.fillRect(row, theme().selection);
    painter.fillRect(QRectF(row.left(), row.top(), 2, row.height()), theme().accent);
}

void paint_swatch(QPainter& painter, const QPointF& centre, const QColor& color) {
    paint_box(painter, QRectF(qRound(centre.x() - 4.5), qRound(centre.y() - 4.5), 9, 9), color, Qt::transparent, 2);
}

void paint_hatched(QPainter& painter, const QRectF& box, const QColor& color) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(box, Qt::IntersectClip);
    painter.setPen(QPen(color, 0.8));
    const int reach = qRound(box.height());
    for (int x = -reach; x < box.width(); x += 4) {
        painter.drawLine(box.bottomLeft() + QPointF(x, 0), box.topLeft() + QPointF(x + reach, 0));
    }
    painter.restore();
    paint_box(painter, box, Qt::transparent, color, 2);
}

double paint_chip(QPainter& painter, const QPointF& left_centre, const QString& text) {
    painter.save();
    painter.setFont(ui_font(11));
    const QRectF box(qRound(left_centre.x()), qRound(left_centre.y() - 8),
                     painter.fontMetrics().horizontalAdvance(text) + 12, 16);
    paint_box(painter, box, theme().raised, theme().line, 3);
    painter.setPen(theme().muted);
    painter.drawText(box, Qt::AlignCenter, text);
    painter.restore();
    return box.width();
}

namespace {

constexpr int message_flags = Qt::AlignHCenter | Qt::TextWordWrap;
constexpr int heading_room = 22;

struct MessagePlan {
    int left, top, width, icon_room, detail_room;
};

MessagePlan plan_message(const QRect& area, const QString& icon_name, const QString& detail) {
    const int width = std::min(area.width() - 2 * metrics::padding, 340);
    const int icon_room = icon_name.isEmpty() || area.height() < 140 ? 0 : 34;
    const int detail_room = QFontMetrics(ui_font()).boundingRect(QRect(0, 0, width, 0), message_flags, detail).height();
    const int top = area.top() + std::max((area.height() - icon_room - heading_room - detail_room) / 2, 0);
    return {area.center().x() - width / 2, top, width, icon_room, detail_room};
}

} // namespace

int empty_message_bottom(const QRect& area, const QString& icon_name, const QString& detail) {
    const MessagePlan plan = plan_message(area, icon_name, detail);
    return plan.top + plan.icon_room + heading_room + plan.detail_room;
}

void paint_empty_message(QPainter& painter, const QRect& area, const QString& icon_name, const QString& heading,
                         const QString& detail) {
    const auto [left, top, width, icon_room, detail_room] = plan_message(area, icon_name, detail);
    painter.save();
    if (icon_room > 0) {
        paint_icon(painter, QRect(area.center().x() - 11, top, 22, 22), icon_name, theme().edge);
    }
    painter.setFont(ui_font(13, QFont::DemiBold));
    painter.setPen(theme().muted);
    painter.drawText(QRect(left, top + icon_room, width, heading_room), Qt::AlignHCenter, heading);
    painter.setFont(ui_font());
    painter.setPen(theme().faint);
    painter.drawText(QRect(left, top + icon_room + heading_room, width, detail_room), message_flags, detail);
    painter.restore();
}

} // namespace lw
