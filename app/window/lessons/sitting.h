#pragma once

#include "app/window/legwork.h"
#include "engine/lessons/progress.h"
#include "views/lesson/lesson_view.h"

#include <QTimer>

#include <map>

namespace lw {

class CodeEdit;
class MainWindow;
class ProgressKeeper;

/// The work on one lesson, whose text is in the editor: it keeps and marks each edit, and gives the help asked for.
class Sitting : public QObject {
public:
    /// The view shows the lesson already.
    Sitting(MainWindow& window, LessonView& view, ProgressKeeper& keeper, std::shared_ptr<const Lesson> lesson);

    const Lesson& lesson() const { return *lesson_; }
    bool has_more_hints() const;

    void show_task();
    void show_next_hint();
    void toggle_solution();
    void start_again();
    /// Hands the editor's text to the keeper, without waiting for a pause.
    void keep_text();

private:
    LessonProgress progress() const;
    std::string text() const;
    void follow_edit();
    void check();
    void take_marks(const Marks& marks);
    void show_help();
    void follow_link(const LessonLink& link);
    /// Null if the lesson has none of that name.
    const std::string* variant(const QString& name) const;
    void put_in_editor(const std::string& text, LessonHelp help);

    MainWindow& window_;
    CodeEdit& code_;
    LessonView& view_;
    ProgressKeeper& keeper_;
    std::shared_ptr<const Lesson> lesson_;
    bool is_solution_shown_ = false;
    /// What the text stems from. It holds until the text is seen to miss a goal, which leaves the learner work to do.
    LessonHelp origin_ = LessonHelp::None;
    /// The texts that the lesson has put in the editor, which undo and redo can bring back.
    std::map<std::string, LessonHelp> given_;
    /// The text is a variant, as a link put it in.
    bool is_on_loan_ = false;
    qsizetype length_ = 0;
    QTimer pause_;
    Legwork marking_;
};

} // namespace lw
