#pragma once

#include "tests/gui/window_test.h"

#include "app/window/lessons/classroom.h"
#include "views/lesson/task_card.h"

class QAbstractButton;

namespace lw {

/// The window, with a teacher's course of two lessons in the folder "a course": `ring`, and the homework `columns`.
class ClassroomTest : public WindowTest {
protected:
    ClassroomTest();

    Classroom& room() const { return *window->findChild<Classroom*>(); }
    LessonView& lesson_view() const { return view<LessonView>(PaneKind::Lesson); }
    LessonPage& page() const { return lesson_view().page(); }
    CourseOutline::Tick tick(int lesson) const { return room().outline().entries.at(lesson).tick; }

    /// Starts a window on the course.
    void start_course();
    /// Waits until the card gives this count, such as "2 of 3 met".
    testing::AssertionResult comes_to(const QString& count) const;
    /// All the Markdown that the page shows, as plain text.
    QString shown_text() const;
    /// The visible button with these words, or null.
    QAbstractButton* button(const QString& words) const;
    void click(const QString& words) const;
    void click_link(const QString& words) const;
    /// The menu's action with these words.
    QAction& item(const QString& words) const;
    void type_at_end(const QString& text) const;

    static const QByteArray ring_start;
    static const QByteArray ring_solution;
};

} // namespace lw
