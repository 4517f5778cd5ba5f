#pragma once

#include "views/editor/code_edit.h"

namespace lw {

/// Beside each line: its number, its share of the time or a sign of its problem, a bulb for advice, and the colours of
/// its stages.
class Gutter : public QWidget {
public:
    Gutter(CodeEdit& edit, const Selection& selection);

    QSize sizeHint() const override;
    void set_heat_stale(bool stale);
    void set_heat_hidden(bool hidden);
    /// The Funcs whose colours stand beside a line.
    std::vector<FuncId> funcs_of(CodeRange line) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    int numbers_width() const;
    void paint_sign(QPainter& painter, const CodeEdit::Line& line) const;
    /// That which begins on a line.
    std::vector<int> advice_of(CodeRange line) const;
    QRect bulb_box(int top) const;
    void paint_stripe(QPainter& painter, const CodeEdit::Line& line) const;
    QString tooltip_for(CodeRange line) const;

    CodeEdit& edit_;
    const Selection& selection_;
    bool heat_stale_ = false;
    bool heat_hidden_ = false;
};

} // namespace lw
