#pragma once

#include <QPainter>

namespace lw {

/// Sets words along one baseline, from either end, and never lets them run into each other.
class TextRun {
public:
    TextRun(QPainter& painter, double left, double right, double middle)
        : painter_(painter), left_(left), right_(right), baseline_(qRound(middle + 4)) {}

    double left() const { return left_; }
    double room() const { return right_ - left_; }
    void skip(double width) { left_ += width; }
    void skip_to(double x) { left_ = std::max(left_, x); }
    static double width_of(const QString& text, const QFont& font) {
        return QFontMetricsF(font).horizontalAdvance(text);
    }
    bool fits(const QString& text, const QFont& font, double extra = 0) const {
        return width_of(text, font) + extra <= room();
    }

    /// Cuts the text short if it must, and leaves it out if too little would be left.
    void add(QString text, const QFont& font, const QColor& color, double gap = 0) {
        double width = width_of(text, font);
        if (width > room()) {
            text = room() < 36 ? QString() : QFontMetricsF(font).elidedText(text, Qt::ElideRight, room());
            width = width_of(text, font);
        }
        draw(left_, text, font, color);
        left_ += text.isEmpty() ? 0 : width + gap;
    }

    /// Leaves the text out unless all of it fits.
    bool add_right(const QString& text, const QFont& font, const QColor& color, double gap = 8) {
        const double width = width_of(text, font);
        if (text.isEmpty() || width > room()) {
            return false;
        }
        right_ -= width;
        draw(right_, text, font, color);
        right_ -= gap;
        return true;
    }

private:
    void draw(double x, const QString& text, const QFont& font, const QColor& color) {
        painter_.setFont(font);
        painter_.setPen(color);
        painter_.drawText(QPointF(x, baseline_), text);
    }

    QPainter& painter_;
    double left_;
    double right_;
    int baseline_;
};

} // namespace lw
