#include "views/common/cell.h"

#include <QPainter>

namespace lw {

void write_cell(QPainter& painter, const QRect& cell, Qt::Alignment side, const QString& text, const QFont& font,
                const QColor& color) {
    painter.setFont(font);
    painter.setPen(color);
    painter.drawText(cell, static_cast<int>(side | Qt::AlignVCenter),
                     painter.fontMetrics().elidedText(text, Qt::ElideMiddle, cell.width()));
}

} // namespace lw
