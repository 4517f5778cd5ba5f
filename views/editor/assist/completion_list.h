#pragma once

#include "engine/front/assist/assist.h"

#include <QTextDocument>
#include <QWidget>

#include <functional>

namespace lw {

/// The names on offer, over the help for the current one. The keyboard stays with the source.
class CompletionList : public QWidget {
public:
    CompletionList(QWidget* parent, std::function<void()> clicked);

    /// Under `word` if there is room, else above. It is in the parent's coordinates.
    void show_by(const QRect& word, std::vector<assist::Completion> items, const QString& typed);
    const std::vector<assist::Completion>& items() const { return items_; }
    const assist::Completion& current() const { return items_.at(current_); }
    /// One step goes round at the ends, and a page stops there.
    void step(int rows);

    static constexpr int page = 8;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void set_current(int index);
    int count() const { return static_cast<int>(items_.size()); }
    int rows_shown() const { return std::min(count(), page); }
    QRect row_box(int index) const;
    void paint_row(QPainter& painter, int index) const;

    std::function<void()> clicked_;
    std::vector<assist::Completion> items_;
    QString typed_;
    QRect word_;
    bool is_above_ = false;
    int current_ = 0;
    int first_shown_ = 0;
    QTextDocument help_;
    /// With its margins, or 0 if the current item has no help.
    int help_height_ = 0;
};

} // namespace lw
