#pragma once

#include "views/editor/code_edit.h"

namespace lw {

/// Paints behind or over the text of a line.
class Decorator {
public:
    /// `left` is where the text's own coordinates start in the viewport.
    Decorator(QPainter& painter, const CodeEdit::Line& line, double left, int row_height);

    void box(CodeRange range, const QColor& fill, const QColor& outline) const;
    void fill(CodeRange range, const QColor& color) const;
    void underline(CodeRange range, const QColor& color) const;
    /// A dotted underline.
    void dots(CodeRange range, const QColor& color) const;
    /// An empty range gets the width of one character.
    void squiggle(CodeRange range, const QColor& color) const;
    /// An arrow before each continuation of a wrapped line.
    void mark_wraps(double hang) const;

private:
    /// One for each row that the range reaches.
    std::vector<QRectF> boxes_of(CodeRange range) const;

    QPainter& painter_;
    const CodeEdit::Line& line_;
    double left_;
    int row_height_;
};

} // namespace lw
