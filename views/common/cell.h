#pragma once

#include <QRect>

class QColor;
class QFont;
class QPainter;

namespace lw {

/// One line of text in a cell of a table, shortened in the middle if it is too long. It leaves its font and pen set.
void write_cell(QPainter& painter, const QRect& cell, Qt::Alignment side, const QString& text, const QFont& font,
                const QColor& color);

} // namespace lw
