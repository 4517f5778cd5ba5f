#include "views/editor/decorator.h"

#include "views/common/style/icons.h"
#include "views/common/style/paint.h"

#include <QPainter>

#include <cmath>

namespace lw {

Decorator::Decorator(QPainter& painter, const CodeEdit::Line& line, double left, int row_height)
    : painter_(painter), line_(line), left_(left), row_height_(row_height) {}

std::vector<QRectF> Decorator::boxes_of(CodeRange range) const {
    std::vector<QRectF> boxes;
    const QTextLayout& layout = *line_.block.layout();
    for (int index = 0; index < layout.lineCount(); index++) {
        const QTextLine row = layout.lineAt(index);
        const int begin = std::max(range.begin - line_.range.begin, row.textStart());
        const int end = std::min(range.end - line_.range.begin, row.textStart() + row.textLength());
        if (begin < end || (begin == end && range.begin == range.end)) {
            const double from = std::round(left_ + row.cursorToX(begin));
            const double to = std::round(left_ + row.cursorToX(end));
            boxes.emplace_back(from, line_.box.top() + index * row_height_, to - from, row_height_);
        }
    }
    return boxes;
}

void Decorator::box(CodeRange range, const QColor& fill, const QColor& outline) const {
    for (const QRectF& box : boxes_of(range)) {
        paint_box(painter_, box.adjusted(-1, 0, 1, 0), fill, outline, 2);
    }
}

void Decorator::underline(CodeRange range, const QColor& color) const {
    for (const QRectF& box : boxes_of(range)) {
        painter_.fillRect(QRectF(box.left(), box.bottom() - 2, box.width(), 1), color);
    }
}

void Decorator::fill(CodeRange range, const QColor& color) const {
    for (const QRectF& box : boxes_of(range)) {
        painter_.fillRect(box, color);
    }
}

void Decorator::dots(CodeRange range, const QColor& color) const {
    for (const QRectF& box : boxes_of(range)) {
        for (int x = qRound(box.left()); x + 2 <= box.right(); x += 4) {
            painter_.fillRect(QRectF(x, box.bottom() - 2, 2, 2), color);
        }
    }
}

void Decorator::squiggle(CodeRange range, const QColor& color) const {
    painter_.save();
    painter_.setRenderHint(QPainter::Antialiasing);
    painter_.setPen(QPen(color, 1.1));
    for (const QRectF& box : boxes_of(range)) {
        QPolygonF wave;
        for (int step = 0; step <= std::max(qRound(box.width() / 2), 4); step++) {
            wave.append(box.bottomLeft() + QPointF(2 * step, step % 2 == 0 ? -0.5 : -2.5));
        }
        painter_.drawPolyline(wave);
    }
    painter_.restore();
}

void Decorator::mark_wraps(double hang) const {
    const QTextLayout& layout = *line_.block.layout();
    const int side = row_height_ * 5 / 9;
    for (int index = 1; index < layout.lineCount(); index++) {
        const QRect box(qRound(left_ + layout.lineAt(index).x() - hang) + 4,
                        line_.box.top() + index * row_height_ + (row_height_ - side) / 2, side, side);
        paint_icon(painter_, box, "arrow-return-right", theme().edge);
    }
}

} // namespace lw
