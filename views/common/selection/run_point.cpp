#include "views/common/selection/run_point.h"

#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/common/text/writing.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace lw {

const RunPoint::Loop* RunPoint::loop_at(PlaceId loop) const {
    const auto found = std::ranges::find(loops, loop, &Loop::place);
    return found == loops.end() ? nullptr : &*found;
}

double loop_value_width(const QString& label) {
    return std::ceil(QFontMetricsF(code_font(11, QFont::Bold)).horizontalAdvance(label)) + 12;
}

void paint_loop_value(QPainter& painter, const QPointF& right_centre, const QString& label) {
    const double width = loop_value_width(label);
    const QRectF box(std::round(right_centre.x() - width), std::round(right_centre.y() - 9), width, 18);
    paint_box(painter, box, theme().text, Qt::transparent, 3);
    painter.save();
    painter.setFont(code_font(11, QFont::Bold));
    painter.setPen(theme().pane);
    painter.drawText(box, Qt::AlignCenter, label);
    painter.restore();
}

void paint_run_caption(QPainter& painter, const QRect& room, const QString& caption, const QStringList& labels) {
    const double left = room.left() + paint_words(painter, room, Qt::AlignLeft, caption, ui_font(11), theme().muted);
    double right = room.right();
    for (auto label = labels.rbegin(); label != labels.rend() && right - loop_value_width(*label) > left + 4; ++label) {
        paint_loop_value(painter, {right, QRectF(room).center().y()}, *label);
        right -= loop_value_width(*label) + 3;
    }
}

} // namespace lw
