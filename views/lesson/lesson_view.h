#pragma once

#include "views/lesson/lesson_page.h"
#include "views/lesson/standing.h"

class QScrollArea;

namespace lw {

class TaskLine;

/// A lesson's page, over the buttons that lead to its neighbours.
class LessonView : public QWidget {
    Q_OBJECT

public:
    LessonView();

    void show_lesson(const Lesson& lesson, const LessonPlace& place);
    /// There is one from the first `show_lesson` on, and each call makes another.
    LessonPage& page() const { return *page_; }
    void show_marks(const Marks& marks, LessonHelp help);
    /// Scrolls as little as it takes to bring a part of the page into sight.
    void reveal(QWidget& part);

signals:
    void link_chosen(const lw::LessonLink& link);
    void hint_wanted();
    void solution_toggled();
    void solution_taken();
    void restart_wanted();
    void previous_wanted();
    /// After the last lesson too.
    void next_wanted();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void place_task_line();

    QScrollArea* scroll_;
    LessonPage* page_ = nullptr;
    TaskLine* task_line_;
    FittingButton* previous_;
    FittingButton* next_;
};

} // namespace lw
