#pragma once

#include "views/lesson/course/course_outline.h"

#include <QWidget>

class QListWidget;

namespace lw {

/// A pop-up with all the lessons of a course. It deletes itself when it closes.
class LessonList : public QWidget {
    Q_OBJECT

public:
    /// The keyboard starts on the lesson `first`.
    LessonList(QWidget* parent, CourseOutline outline, int first);

    /// With its corner at a point of the parent, and no taller than that leaves room for.
    void open_at(QPoint corner);

signals:
    /// After it has closed.
    void lesson_chosen(int index);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void choose(int index);

    CourseOutline outline_;
    QListWidget* list_;
};

} // namespace lw
