#pragma once

#include "engine/analysis/advice/advice.h"
#include "views/common/edit_preview.h"

#include <QRect>
#include <QTextLayout>

#include <memory>

class QPainter;

namespace lw {

/// One piece of advice, laid out from its own top left: a heading and, while it is open, the cause and the fix.
class AdviceCard {
public:
    AdviceCard(const Advice& advice, const Sources& sources, int width, bool is_open, QSize button);

    int height() const { return height_; }
    /// Empty unless it is open and has a fix.
    QRect button_box() const { return button_; }
    void paint(QPainter& painter) const;

private:
    /// Wraps a paragraph below what is there.
    void add_paragraph(std::unique_ptr<QTextLayout> text, int left, int right);
    void add_fix(const Advice::Fix& fix, const std::string& source, QSize button);
    void paint_heading(QPainter& painter) const;
    void paint_rounds(QPainter& painter) const;

    const Advice& advice_;
    QString where_;
    int width_;
    int height_ = 0;
    std::vector<std::unique_ptr<QTextLayout>> paragraphs_;
    QRect button_;
    QRect rounds_;
};

/// The cause and the fix as plain sentences, for a tooltip.
QString advice_tooltip(const Advice& advice);

} // namespace lw
