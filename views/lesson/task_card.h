#pragma once

#include "views/common/style/theme.h"
#include "views/lesson/standing.h"

#include <QWidget>

class QBoxLayout;

namespace lw {

class Caption;
class FittingButton;
class Prose;
class Sign;

/// A goal with its tick, its present figure, and the reason why it is not met.
class GoalRow : public QWidget {
public:
    GoalRow();

    /// A goal of a text that cannot be run is neither met nor missed.
    void show_item(const Marks::Item& item, bool is_checked);

private:
    Sign* sign_;
    Prose* text_;
    Caption* now_;
    Prose* reason_;
};

/// The task, its goals, and the buttons that help with it.
class TaskCard : public QWidget {
    Q_OBJECT

public:
    /// `next_title` is empty for the last lesson.
    TaskCard(const Lesson& lesson, const QString& next_title);

    void show_marks(const Marks& marks, const TaskStanding& standing);
    void show_help(int hints_shown, bool is_solution_shown);
    const TaskStanding& standing() const { return standing_; }

signals:
    void hint_wanted();
    void solution_toggled();
    void restart_wanted();
    void onward_wanted();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QBoxLayout* make_buttons(const Lesson& lesson);

    int hints_ = 0;
    TaskStanding standing_;
    Caption* count_;
    QBoxLayout* goals_;
    std::vector<GoalRow*> rows_;
    QWidget* note_row_;
    Sign* note_sign_;
    Prose* note_;
    FittingButton* onward_;
    FittingButton* hint_;
    FittingButton* solution_;
};

/// The colour and the icon of a standing, which the card and the pinned line share.
QColor Theme::* color_of(TaskStanding::Kind kind);
QString icon_of(TaskStanding::Kind kind);

} // namespace lw
