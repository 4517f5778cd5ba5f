#pragma once

#include "views/lesson/course/course_outline.h"

#include <QWidget>

class QToolButton;

namespace lw {

/// For the toolbar: the button for the list of lessons, the lesson's number, and a pip for each lesson.
class CourseBar : public QWidget {
    Q_OBJECT

public:
    CourseBar();

    void set_outline(CourseOutline outline);
    /// Where a click opens that lesson.
    QRect pip_area(int index) const;
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

signals:
    void list_wanted();
    void lesson_chosen(int index);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QString position() const;
    int pips_left() const;
    /// -1 for none.
    int pip_at(QPoint point) const;

    QToolButton* button_;
    CourseOutline outline_;
};

} // namespace lw
