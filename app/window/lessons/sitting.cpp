#include "app/window/lessons/sitting.h"

#include "app/window/documents/document.h"
#include "app/window/lessons/progress_keeper.h"
#include "app/window/lessons/staging.h"
#include "app/window/main_window.h"
#include "app/window/playback/player.h"
#include "app/window/workbench.h"
#include "views/editor/code_edit.h"
#include "views/lesson/task_card.h"
#include "views/lesson/text/markdown.h"

#include <QDesktopServices>
#include <QUrl>

#include <algorithm>
#include <utility>

namespace lw {
namespace {

/// A little longer than the live loop's, since the card grows and shrinks with what it has to say.
constexpr std::chrono::milliseconds pause_before_marking{300};

/// Of a text that was kept in an earlier sitting.
LessonHelp origin_of(const std::string& text, const Lesson& lesson, const LessonProgress& progress) {
    if (progress.is_done && !progress.was_helped) {
        return LessonHelp::None;
    }
    const bool is_variant = std::ranges::any_of(lesson.variants, [&](const auto& any) { return any.second == text; });
    return text != lesson.start && (is_variant || progress.is_done) ? LessonHelp::Variant : LessonHelp::None;
}

/// What the lesson's table calls it, else its name.
QString variant_title(const Lesson& lesson, const QString& name) {
    if (lesson.table) {
        const auto row = std::ranges::find(lesson.table->rows, name.toStdString(), &Lesson::Table::Row::variant);
        if (row != lesson.table->rows.end()) {
            return QString::fromStdString(row->title).remove('`');
        }
    }
    return name;
}

} // namespace

Sitting::Sitting(MainWindow& window, LessonView& view, ProgressKeeper& keeper, std::shared_ptr<const Lesson> lesson)
    : window_(window), code_(window.workbench().code()), view_(view), keeper_(keeper), lesson_(std::move(lesson)),
      origin_(origin_of(text(), *lesson_, progress())), length_(code_.text().size()) {
    pause_.setSingleShot(true);
    connect(&pause_, &QTimer::timeout, this, &Sitting::check);
    connect(&code_, &CodeEdit::edited, this, &Sitting::follow_edit);
    connect(&view_, &LessonView::link_chosen, this, &Sitting::follow_link);
    connect(&view_, &LessonView::hint_wanted, this, &Sitting::show_next_hint);
    connect(&view_, &LessonView::solution_toggled, this, &Sitting::toggle_solution);
    connect(&view_, &LessonView::restart_wanted, this, &Sitting::start_again);
    connect(&view_, &LessonView::solution_taken, this, [this] {
        put_in_editor(*lesson_->solution, LessonHelp::Solution);
        window_.player().play_when_ready();
    });
    show_help();
    check();
}

LessonProgress Sitting::progress() const {
    return keeper_.progress().of(*lesson_);
}

std::string Sitting::text() const {
    return code_.text().toStdString();
}

void Sitting::keep_text() {
    // A variant that is only looked at does not take the place of the learner's own text.
    if (is_on_loan_) {
        return;
    }
    const std::optional<std::string> own = text() == lesson_->start ? std::nullopt : std::optional(text());
    keeper_.change(*lesson_, [own](LessonProgress& progress) { progress.text = own; });
}

void Sitting::follow_edit() {
    // To type a given text out again is the learner's own work, and to get it back by undo is not.
    const bool is_one_key = std::abs(code_.text().size() - std::exchange(length_, code_.text().size())) == 1;
    if (const auto given = given_.find(text()); given != given_.end() && !is_one_key) {
        origin_ = given->second;
    }
    is_on_loan_ = false;
    marking_.cancel();
    pause_.start(pause_before_marking);
}

void Sitting::check() {
    pause_.stop();
    keep_text();
    const auto work = [this, lesson = lesson_, path = window_.document().name().toStdString(),
                       text = text()](const std::stop_token& stop, const Legwork::Post& post) {
        if (lesson->solution) {
            post([this, changes = changed_lines(text, *lesson->solution)] {
                view_.page().show_solution_changes(changes);
            });
        }
        post([this, marks = mark(*lesson, path, text, stop)] { take_marks(marks); });
        if (lesson->table) {
            post([this, figures = table_figures(*lesson, text, stop)] { view_.page().show_figures(figures); });
        }
    };
    marking_.start(work, [this](const QString& fault) {
        if (!fault.isEmpty()) {
            view_.show_marks({.problem = fault.toStdString()}, LessonHelp::None);
        }
    });
}

void Sitting::take_marks(const Marks& marks) {
    if (marks.problem.empty() && !marks.passes()) {
        origin_ = LessonHelp::None;
    }
    const LessonProgress before = progress();
    const bool was_own = before.is_done && !before.was_helped;
    const LessonHelp help = before.saw_solution && !was_own ? LessonHelp::Solution : origin_;
    if (marks.passes() && !was_own) {
        keeper_.change(*lesson_, [help](LessonProgress& progress) {
            progress.is_done = true;
            progress.was_helped = help != LessonHelp::None;
        });
    }
    view_.show_marks(marks, was_own ? LessonHelp::None : help);
}

bool Sitting::has_more_hints() const {
    return progress().hints_seen < std::ssize(lesson_->hints);
}

void Sitting::show_help() {
    view_.page().show_help(progress().hints_seen, is_solution_shown_);
}

void Sitting::show_task() {
    view_.reveal(view_.page().card());
}

void Sitting::show_next_hint() {
    if (has_more_hints()) {
        const int index = progress().hints_seen;
        keeper_.change(*lesson_, [index](LessonProgress& progress) { progress.hints_seen = index + 1; });
        show_help();
        view_.reveal(view_.page().hint(index));
    }
}

void Sitting::toggle_solution() {
    is_solution_shown_ = !is_solution_shown_;
    show_help();
    if (is_solution_shown_) {
        keeper_.change(*lesson_, [](LessonProgress& progress) { progress.saw_solution = true; });
        view_.reveal(view_.page().solution());
    }
}

void Sitting::start_again() {
    // The text that undo would bring back still owes what it owed.
    given_.emplace(text(), progress().saw_solution ? LessonHelp::Solution : origin_);
    is_solution_shown_ = false;
    keeper_.change(*lesson_, [](LessonProgress& progress) {
        progress.hints_seen = 0;
        progress.saw_solution = false;
    });
    show_help();
    put_in_editor(lesson_->start, LessonHelp::None);
    window_.player().play_when_ready();
}

void Sitting::put_in_editor(const std::string& text, LessonHelp help) {
    keep_text();
    given_[text] = help;
    window_.replace_text(QString::fromStdString(text));
    origin_ = help;
    is_on_loan_ = help == LessonHelp::Variant;
    check();
}

const std::string* Sitting::variant(const QString& name) const {
    const auto found = lesson_->variants.find(name.toStdString());
    return found == lesson_->variants.end() ? nullptr : &found->second;
}

void Sitting::follow_link(const LessonLink& link) {
    const std::string* other = variant(link.target);
    switch (link.kind) {
    case LessonLink::Kind::Try:
        if (other) {
            const bool is_start = link.target == "start";
            put_in_editor(*other, is_start ? LessonHelp::None : LessonHelp::Variant);
            const bool stays = is_start || lesson_->is_timed || lesson_->view == "steps";
            show_named_pane(window_, stays ? QString::fromStdString(lesson_->view) : "playback");
            window_.player().play_when_ready();
        }
        break;
    case LessonLink::Kind::Race:
        if (other) {
            show_named_pane(window_, "playback");
            window_.player().race(variant_title(*lesson_, link.target), QString::fromStdString(*other));
            window_.player().play_when_ready();
        }
        break;
    case LessonLink::Kind::Play:
        show_named_pane(window_, "playback");
        window_.player().play_when_ready();
        break;
    case LessonLink::Kind::Show:
        show_named_pane(window_, link.target);
        break;
    case LessonLink::Kind::Overlay:
        show_named_pane(window_, "playback");
        set_named_overlay(window_, link.target);
        break;
    case LessonLink::Kind::Web:
        QDesktopServices::openUrl(QUrl(link.target));
        break;
    case LessonLink::Kind::Unknown:
        break;
    }
}

} // namespace lw
