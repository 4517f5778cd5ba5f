#pragma once

#include "views/lesson/figure_table.h"
#include "views/lesson/text/lesson_link.h"

#include <QWidget>

class QBoxLayout;

namespace lw {

class FittingButton;
class Prose;
class TaskCard;

/// Where a lesson stands in its course.
struct LessonPlace {
    /// From 1.
    int number = 1;
    /// The neighbours' titles. Empty at the course's ends.
    QString previous;
    QString next;
};

/// All of a lesson that scrolls: its text, its table, its task, and the hints and solution that have been asked for.
class LessonPage : public QWidget {
    Q_OBJECT

public:
    LessonPage(const Lesson& lesson, const LessonPlace& place);

    TaskCard& card() const { return *card_; }
    /// From 0.
    QWidget& hint(int index) const { return *hints_.at(index); }
    QWidget& solution() const { return *solution_; }

    void show_figures(const TableFigures& figures);
    void show_help(int hints_shown, bool is_solution_shown);
    /// As `changed_lines` gives them.
    void show_solution_changes(const QString& changes);
    /// Something that went wrong outside the task. Empty for nothing.
    void show_warning(const QString& warning);

signals:
    void link_chosen(const lw::LessonLink& link);
    void solution_taken();

private:
    void add_heading(const Lesson& lesson, int number);
    void add_text(const Lesson& lesson);
    void add_hints(const Lesson& lesson);
    void add_solution();
    /// In line with the text, which stands a little further in than the table and the card.
    void add_inset(QWidget* widget);

    QBoxLayout* column_;
    FigureTable* table_ = nullptr;
    TaskCard* card_;
    std::vector<QWidget*> hints_;
    QWidget* solution_ = nullptr;
    Prose* solution_changes_;
    FittingButton* take_;
    QWidget* warning_row_ = nullptr;
    Prose* warning_;
};

} // namespace lw
