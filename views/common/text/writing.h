#pragma once

#include <QFont>
#include <QRectF>

class QPainter;

namespace lw {

/// One line, centred in the height of `box` and shortened to its width. Returns the width that it took.
double paint_words(QPainter& painter, const QRectF& box, Qt::Alignment side, const QString& text, const QFont& font,
                   const QColor& color, Qt::TextElideMode cut = Qt::ElideRight);
/// For a table, whose names often differ only at their ends: it is shortened in the middle.
inline void write_cell(QPainter& painter, const QRect& cell, Qt::Alignment side, const QString& text, const QFont& font,
                       const QColor& color) {
    paint_words(painter, cell, side, text, font, color, Qt::ElideMiddle);
}
/// The same for a line of C++ in the editor's colours. `in_comment` says that it starts inside a block comment.
double paint_code_line(QPainter& painter, const QRectF& box, const QString& line, const QFont& font,
                       bool in_comment = false);

} // namespace lw
