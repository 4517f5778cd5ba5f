#pragma once

#include <QPlainTextDocumentLayout>

namespace lw {

/// Lays code out with room between its lines, and indents the rest of a wrapped line beyond its start.
class CodeLayout : public QPlainTextDocumentLayout {
public:
    using QPlainTextDocumentLayout::QPlainTextDocumentLayout;

    QRectF blockBoundingRect(const QTextBlock& block) const override;
    /// The height of one row of text.
    int row_height() const;
    /// The room before the continuation of a wrapped line, for the arrow that marks it.
    double hang() const;

private:
    void lay_out(QTextBlock block) const;
};

} // namespace lw
