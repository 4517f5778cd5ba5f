#include "views/editor/code_layout.h"

#include "views/editor/editing.h"

#include <QTextBlock>

#include <cmath>

namespace lw {

int CodeLayout::row_height() const {
    return document()->defaultFont().pixelSize() * 3 / 2;
}

double CodeLayout::hang() const {
    return 3 * QFontMetricsF(document()->defaultFont()).horizontalAdvance(' ');
}

QRectF CodeLayout::blockBoundingRect(const QTextBlock& block) const {
    QRectF bounds = QPlainTextDocumentLayout::blockBoundingRect(block);
    if (!block.isValid() || block.layout()->lineCount() == 0) {
        return bounds;
    }
    // The base class has no hook for this, but it asks for the bounds before it uses a block. Its own layout is known
    // by starting at the very top.
    if (block.layout()->lineAt(0).y() == 0) {
        lay_out(block);
    }
    bounds.setHeight(block.layout()->lineCount() * row_height());
    return bounds;
}

void CodeLayout::lay_out(QTextBlock block) const {
    QTextLayout& layout = *block.layout();
    const double left = layout.lineAt(0).x();
    const double width = layout.lineAt(0).width();
    const double first_word = layout.lineAt(0).cursorToX(static_cast<int>(indentation_of(block.text()).size())) - left;
    const double continuation = std::min(first_word + hang(), width / 2);

    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        const double inset = line.lineNumber() == 0 ? 0 : continuation;
        line.setLineWidth(width - inset);
        const double top = std::max(std::round((row_height() - line.height()) / 2), 0.25);
        line.setPosition({left + inset, line.lineNumber() * row_height() + top});
    }
    layout.endLayout();

    if (block.lineCount() != layout.lineCount()) {
        block.setLineCount(layout.lineCount());
        emit const_cast<CodeLayout*>(this)->documentSizeChanged(documentSize());
    }
}

} // namespace lw
