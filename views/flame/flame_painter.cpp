#include "views/flame/flame_painter.h"

#include "views/common/selection/roster.h"
#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"
#include "views/common/text/format.h"

#include <QPainter>

#include <algorithm>

namespace lw {
namespace {

using FrameKind = Flame::Frame::Kind;

/// Writes from the left of `room`, and takes what it has used off it.
void write_on(QPainter& painter, QRectF& room, const QString& text, const QFont& font, const QColor& colour,
              Qt::TextElideMode elision = Qt::ElideRight) {
    const QFontMetricsF measure(font);
    const QString fitted = measure.elidedText(text, elision, room.width());
    if (fitted.size() > 2 || (!text.isEmpty() && measure.horizontalAdvance(text) <= room.width())) {
        painter.setFont(font);
        painter.setPen(colour);
        painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine, fitted);
        room.setLeft(room.left() + measure.horizontalAdvance(fitted) + 6);
    }
}

void paint_frame_ground(QPainter& painter, const Flame::Frame& frame, const QRectF& box, const QColor& colour) {
    switch (frame.kind) {
    case FrameKind::Run:
    case FrameKind::Unattributed:
        paint_box(painter, box, theme().raised, theme().line, 2);
        break;
    case FrameKind::Idle:
        paint_hatched(painter, box, theme().tint(theme().warn, 0.55));
        break;
    case FrameKind::Stage:
        paint_box(painter, box, theme().tint(colour, 0.34), Qt::transparent, 2);
        paint_box(painter, {box.topLeft(), QSizeF(box.width(), 3)}, colour, Qt::transparent, 1);
        break;
    case FrameKind::Inlined:
        painter.setPen(QPen(theme().edge, 1, Qt::DashLine));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(box.adjusted(0, 0, -1, -1));
        break;
    default:
        paint_box(painter, box, theme().tint(colour, 0.2), Qt::transparent, 2);
    }
}

/// Words stand on a patch of the pane, and a frame that is cut short has a gap.
void paint_idle_words(QPainter& painter, const Flame& flame, const Flame::Frame& frame, const QRectF& box) {
    if (flame.drawn_ms() < flame.total_ms()) {
        const QPointF top(box.right() - 7, box.top() - 1);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(theme().pane, 3));
        painter.drawLine(top, top + QPointF(-4, box.height() + 2));
    }
    const QFont font = ui_font(11);
    for (const QString& words : {"idle " + format_heat(frame.ms / flame.total_ms()), QString("idle")}) {
        const QRectF patch(box.left() + 3, box.center().y() - 7, QFontMetricsF(font).horizontalAdvance(words) + 5, 14);
        if (patch.right() + 2 <= box.right()) {
            paint_box(painter, patch, theme().pane, Qt::transparent, 2);
            painter.setFont(font);
            painter.setPen(theme().muted);
            painter.drawText(patch, Qt::AlignCenter, words);
            return;
        }
    }
}

void paint_frame_words(QPainter& painter, const Flame& flame, const Flame::Frame& frame, const QRectF& box) {
    const bool is_prose = frame.kind == FrameKind::Run || frame.kind == FrameKind::Unattributed;
    const QFont font =
        is_prose ? ui_font(11) : code_font(11, frame.kind == FrameKind::Stage ? QFont::Bold : QFont::Normal);
    const auto spare_beside = [&](const std::string& words) {
        return box.width() - QFontMetricsF(font).horizontalAdvance(QString::fromStdString(words));
    };
    // Where only one fits, "vector" says more than the loop's name, and the name more than "for".
    const bool has_room = spare_beside(frame.title()) >= 4;
    const std::string keyword =
        has_room || (frame.keyword != "for" && spare_beside(frame.keyword) >= 2) ? frame.keyword : "";
    const std::string name = has_room || frame.keyword.empty() || frame.keyword == "for" ? frame.name : "";
    const double inset = std::clamp(spare_beside(has_room ? frame.title() : keyword + name) / 2 - 0.5, 0.5, 5.0);
    QRectF room = box.adjusted(inset, frame.kind == FrameKind::Stage ? 2 : 0, 0.5 - inset, 0);
    write_on(painter, room, QString::fromStdString(keyword), font, theme().keyword);
    write_on(painter, room, QString::fromStdString(name), font, is_prose ? theme().muted : theme().text,
             Qt::ElideMiddle);
    const QString share = format_share(flame.total_ms() > 0 ? frame.ms / flame.total_ms() : 0);
    if (has_room && QFontMetricsF(ui_font(10)).horizontalAdvance(share) + 4 <= room.width()) {
        painter.setFont(ui_font(10));
        painter.setPen(frame.kind == FrameKind::Stage ? theme().text : theme().muted);
        painter.drawText(room, Qt::AlignRight | Qt::AlignVCenter, share);
    }
}

} // namespace

void paint_flame_frame(QPainter& painter, const Flame& flame, const FlameBox& placed, const Roster& roster) {
    const Flame::Frame& frame = flame.frames[placed.frame];
    const QRectF box = placed.box.adjusted(0, 0, placed.box.width() > 2 ? -1 : 0, -1);
    painter.save();
    if (placed.is_above_focus) {
        paint_box(painter, box, theme().pane, theme().line, 2);
    } else {
        paint_frame_ground(painter, frame, box, roster.color(frame.func));
    }
    (frame.kind == FrameKind::Idle ? paint_idle_words : paint_frame_words)(painter, flame, frame, box);
    painter.restore();
}

void paint_flame_summary(QPainter& painter, const QRectF& line, const Flame& flame, int frame) {
    const Flame::Frame& shown = flame.frames[frame];
    QRectF room = line;
    write_on(painter, room, format_time(shown.ms), ui_font(12, QFont::DemiBold), theme().text);
    if (frame == 0) {
        write_on(painter, room,
                 flame.drawn_ms() < flame.total_ms() ? "Frames are as wide as their time, but for idle"
                                                     : "Frames are as wide as their time",
                 ui_font(), theme().muted);
        return;
    }
    write_on(painter, room, format_share(shown.ms / flame.total_ms()), ui_font(), theme().muted);
    write_on(painter, room, QString::fromStdString(shown.title()), code_font(), theme().text);
    write_on(painter, room, QString::fromStdString(shown.remark), ui_font(), theme().muted);
}

} // namespace lw
