#include "views/palette/pick_painter.h"

#include "views/common/style/fonts.h"
#include "views/common/style/paint.h"
#include "views/common/style/theme.h"

#include <QPainter>

#include <algorithm>

namespace lw {
namespace {

constexpr int figure_width = 66;

/// Takes what it used from the left of `room`.
void write_left(QPainter& painter, QRect& room, const QString& text, const QFont& font, const QColor& color) {
    const QFontMetrics measure(font);
    painter.setFont(font);
    painter.setPen(color);
    painter.drawText(room, Qt::AlignVCenter, measure.elidedText(text, Qt::ElideRight, std::max(room.width(), 0)));
    room.setLeft(room.left() + measure.horizontalAdvance(text));
}

void write_right(QPainter& painter, QRect& room, const QString& text, const QColor& color, int width) {
    painter.setFont(ui_font(11));
    painter.setPen(color);
    painter.drawText(room, Qt::AlignVCenter | Qt::AlignRight, text);
    room.setRight(room.right() - width);
}

QColor trend_color(PickFigure::Trend trend) {
    if (trend == PickFigure::Trend::Same) {
        return theme().faint;
    }
    return trend == PickFigure::Trend::Better ? theme().good : theme().bad;
}

void paint_preview_line(QPainter& painter, QRect room, const PreviewLine& line) {
    for (const PreviewPiece& piece : line) {
        QFont font = code_font(11);
        font.setStrikeOut(piece.kind == PreviewPiece::Kind::Removed);
        if (piece.kind != PreviewPiece::Kind::Kept && room.width() > 0) {
            const int width = std::min(QFontMetrics(font).horizontalAdvance(piece.text), room.width());
            const QColor color = piece.kind == PreviewPiece::Kind::Added ? theme().good : theme().bad;
            paint_box(painter, QRect(room.left(), room.top() + 1, width, room.height() - 2), theme().tint(color, 0.22),
                      Qt::transparent, 2);
        }
        write_left(painter, room, piece.text, font,
                   piece.kind == PreviewPiece::Kind::Added ? theme().text : theme().muted);
    }
}

} // namespace

void paint_pick_line(QPainter& painter, const QRect& box, const PickRow& row, const PickLine& line, int group_width,
                     bool is_current) {
    if (is_current) {
        paint_selected_row(painter, box);
    } else if (line.starts_group) {
        painter.fillRect(box.left(), box.top(), box.width(), 1, theme().line);
    }
    QRect room = box.adjusted(metrics::padding, 0, -metrics::padding, 0);
    QRect group(room.topLeft(), QSize(group_width - metrics::gap, room.height()));
    write_left(painter, group, line.starts_group ? row.group : QString(), ui_font(11), theme().faint);
    room.setLeft(room.left() + group_width);
    if (line.more > 0) {
        write_left(painter, room, QString("%1 more…").arg(line.more), ui_font(), theme().accent);
        return;
    }
    for (auto figure = row.figures.rbegin(); figure != row.figures.rend(); ++figure) {
        const bool is_better = figure->trend == PickFigure::Trend::Better;
        const QString sign = figure->trend == PickFigure::Trend::Same ? "" : is_better ? "▾ " : "▴ ";
        write_right(painter, room, sign + figure->text, trend_color(figure->trend), figure_width);
    }
    if (!row.keys.isEmpty()) {
        const int width = QFontMetrics(ui_font(11)).horizontalAdvance(row.keys) + metrics::gap;
        write_right(painter, room, row.keys, theme().faint, width);
    }
    write_left(painter, room, row.title, ui_font(), row.act ? theme().text : theme().edge);
}

void paint_pick_heading(QPainter& painter, const QRect& box, const QString& heading, const QStringList& columns) {
    QRect room = box.adjusted(metrics::padding, 0, -metrics::padding, 0);
    for (auto column = columns.rbegin(); column != columns.rend(); ++column) {
        write_right(painter, room, *column, theme().faint, figure_width);
    }
    write_left(painter, room, heading, ui_font(12, QFont::DemiBold), theme().text);
}

void paint_pick_preview(QPainter& painter, const QRect& box, const PickRow& row) {
    QRect room(box.left() + metrics::padding, box.top(), box.width() - 2 * metrics::padding, preview_line_height);
    for (const PreviewLine& line : telling_lines(row.preview, preview_lines - (row.remark.isEmpty() ? 0 : 1))) {
        paint_preview_line(painter, room, line);
        room.translate(0, preview_line_height);
    }
    room.setBottom(box.bottom());
    painter.setFont(ui_font(11));
    painter.setPen(row.act ? theme().warn : theme().muted);
    painter.drawText(room.adjusted(0, 2, 0, 0), Qt::TextWordWrap, row.remark);
}

} // namespace lw
