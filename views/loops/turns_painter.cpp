#include "views/loops/turns_painter.h"

#include "views/common/style/paint.h"
#include "views/common/style/theme.h"

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

constexpr double widest_pip = 13;
constexpr double narrowest_pip = 4;

void paint_pips(QPainter& painter, const QRectF& strip, int trips, int now, bool all_at_once, const QColor& color) {
    const double pitch = std::min(std::floor(strip.width() / trips), widest_pip);
    const double gap = pitch > 6 ? 2 : 1;
    for (int pip = 0; pip < trips; pip++) {
        const QRectF box(strip.left() + pip * pitch, strip.top(), pitch - gap, strip.height());
        if (now >= 0 && (pip == now || all_at_once)) {
            paint_box(painter, box, theme().text, Qt::transparent, 2);
        } else if (pip < now) {
            paint_box(painter, box, color, Qt::transparent, 2);
        } else {
            paint_box(painter, box, Qt::transparent, theme().tint(theme().edge, now < 0 ? 0.6 : 1), 2);
        }
    }
}

void paint_turns_bar(QPainter& painter, const QRectF& strip, int trips, int now, const QColor& color) {
    const QRectF bar = strip.adjusted(0, 2, 0, -2);
    paint_box(painter, bar, theme().line, Qt::transparent, 2);
    if (now >= 0) {
        const double done = std::round((bar.width() - 3) * now / std::max(trips - 1, 1));
        paint_box(painter, {bar.left(), bar.top(), done, bar.height()}, color, Qt::transparent, 2);
        paint_box(painter, {bar.left() + done, strip.top(), 3, strip.height()}, theme().text, Qt::transparent, 1);
    }
}

} // namespace

void paint_turns(QPainter& painter, const QRectF& room, const Nest::Loop& loop, const RunPoint::Loop* turn,
                 const QColor& color) {
    // Room for the usual label is kept, so that the pips hold still as it comes, goes and grows.
    const double usual = loop_value_width(QString::fromStdString(loop.name) + " = 00");
    const double label = std::max(usual, turn ? loop_value_width(turn->label) : 0);
    const QRectF strip(std::round(room.left()), std::round(room.center().y() - 5.5), room.width() - label - 4, 11);
    const bool is_vector = loop.kind == LoopKind::Vector;
    const int trips = turn && !is_vector ? turn->trips : static_cast<int>(loop.trips.value_or(0));
    const int now = turn ? turn->number : -1;
    if (trips > 0 && strip.width() >= trips * narrowest_pip) {
        paint_pips(painter, strip, trips, now, is_vector, color);
    } else if (trips > 0 && strip.width() >= 20 && !is_vector) {
        paint_turns_bar(painter, strip, trips, now, color);
    }
    if (turn) {
        paint_loop_value(painter, {room.right(), room.center().y()}, turn->label);
    }
}

} // namespace lw
