#include "views/common/text/writing.h"

#include "views/common/text/code_tokens.h"

#include <QPainter>

namespace lw {

double paint_words(QPainter& painter, const QRectF& box, Qt::Alignment side, const QString& text, const QFont& font,
                   const QColor& color, Qt::TextElideMode cut) {
    // A single character is never elided, and would show in a column that has no room.
    if (box.width() <= 0) {
        return 0;
    }
    const QFontMetricsF measure(font);
    const QString shown = measure.elidedText(text, cut, box.width() + 1);
    painter.setFont(font);
    painter.setPen(color);
    painter.drawText(box, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextDontClip | Qt::TextSingleLine, shown);
    return measure.horizontalAdvance(shown);
}

double paint_code_line(QPainter& painter, const QRectF& box, const QString& line, const QFont& font, bool in_comment) {
    const QFontMetricsF measure(font);
    const QString shown = measure.elidedText(line, Qt::ElideRight, box.width() + 1);
    QPointF pen(box.left(), qRound(box.center().y() + (measure.ascent() - measure.descent()) / 2));
    painter.setFont(font);
    int written = 0;
    for (const CodeToken& token : scan_line(shown, in_comment)) {
        const QString piece = shown.sliced(written, token.begin + token.length - written);
        painter.setPen(color_of(token.kind));
        painter.drawText(pen, piece);
        pen.rx() += measure.horizontalAdvance(piece);
        written = token.begin + token.length;
    }
    return pen.x() - box.left();
}

} // namespace lw
