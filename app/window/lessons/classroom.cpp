#include "app/window/lessons/classroom.h"

#include "app/window/bars/status_bar.h"
#include "app/window/bars/top_bar.h"
#include "app/window/dialogs.h"
#include "app/window/documents/document.h"
#include "app/window/main_window.h"
#include "app/window/workbench.h"
#include "views/lesson/course/course_bar.h"
#include "views/lesson/course/lesson_list.h"
#include "views/lesson/text/markdown.h"

#include <QFileDialog>

#include <algorithm>

namespace lw {
namespace {

CourseOutline::Tick tick_of(const LessonProgress& progress) {
    if (!progress.is_done) {
        return CourseOutline::Tick::None;
    }
    return progress.was_helped ? CourseOutline::Tick::WithHelp : CourseOutline::Tick::Own;
}

} // namespace

Classroom::Classroom(MainWindow& window)
    : QObject(&window), window_(window), view_(window.workbench().view<LessonView>(PaneKind::Lesson)),
      bar_(new CourseBar), folder_(window.settings().course_folder) {
    window.top_bar().set_lesson_bar(bar_);
    bar_->hide();
    connect(bar_, &CourseBar::list_wanted, this, &Classroom::show_list);
    connect(bar_, &CourseBar::lesson_chosen, this, &Classroom::open_lesson);
    connect(&view_, &LessonView::previous_wanted, this, [this] { step(-1); });
    connect(&view_, &LessonView::next_wanted, this, [this] { step(1); });
    connect(&keeper_, &ProgressKeeper::changed, this, &Classroom::show_progress);
    connect(&window.document(), &Document::about_to_replace, this, [this] { sitting_.reset(); });
    connect(&window.document(), &Document::replaced, this, [this] {
        if (staging_ && !window_.document().keeping()) {
            end_lessons();
        }
    });
}

bool Classroom::has_neighbour(int step) const {
    return sitting_ && current_ + step >= 0 && current_ + step < std::ssize(*course_);
}

CourseOutline Classroom::outline() const {
    CourseOutline outline{.title = folder_.isEmpty() ? "Loop schedules, from the start" : QDir(folder_).dirName(),
                          .current = current_};
    if (course_) {
        outline.entries.reserve(course_->size());
        for (const Lesson& lesson : *course_) {
            outline.entries.push_back({plain_title(lesson.title), plain_words(QString::fromStdString(lesson.summary)),
                                       lesson.minutes, tick_of(keeper_.progress().of(lesson))});
        }
    }
    return outline;
}

std::optional<int> Classroom::lesson_to_continue() {
    if (!course_ && folder_.isEmpty()) {
        course_ = std::make_shared<const std::vector<Lesson>>(built_in_lessons());
    }
    if (!course_) {
        return std::nullopt;
    }
    keeper_.catch_up();
    const Progress& progress = keeper_.progress();
    const auto known = progress.courses.find(course_of(course_->front()));
    if (known == progress.courses.end()) {
        return std::nullopt;
    }
    const auto last = std::ranges::find(*course_, known->second.last_lesson, &Lesson::name);
    if (last == course_->end()) {
        return std::nullopt;
    }
    const auto open = std::find_if(last, course_->end(), [&](const Lesson& any) { return !progress.of(any).is_done; });
    return static_cast<int>((open == course_->end() ? last : open) - course_->begin());
}

void Classroom::with_course(const std::function<void()>& then) {
    if (course_ || folder_.isEmpty()) {
        then();
        return;
    }
    // Should the folder be gone, the built-in course is the one from here on.
    const QString folder = folder_;
    set_course({}, built_in_lessons());
    read_folder(folder, [this, folder, then](std::vector<Lesson> lessons) {
        set_course(folder, std::move(lessons));
        then();
    });
}

void Classroom::show_list() {
    with_course([this] {
        const int onward = lesson_to_continue().value_or(0);
        auto* list = new LessonList(&window_, outline(), sitting_ ? current_ : onward);
        connect(list, &LessonList::lesson_chosen, this, &Classroom::open_lesson);
        list->open_at({metrics::gap, window_.top_bar().geometry().bottom() - 2});
    });
}

void Classroom::continue_course() {
    with_course([this] { open_lesson(lesson_to_continue().value_or(0)); });
}

void Classroom::open_lesson(int index) {
    reading_.cancel();
    if (index != current_ && window_.document().may_discard()) {
        enter(index);
    }
}

void Classroom::step(int count) {
    if (has_neighbour(count)) {
        open_lesson(current_ + count);
    } else {
        show_list();
    }
}

void Classroom::choose_folder() {
    const QString start = folder_.isEmpty() ? QDir::currentPath() : QFileInfo(folder_).path();
    const QString folder = QFileDialog::getExistingDirectory(&window_, "Open a Folder of Lessons", start);
    if (!folder.isEmpty()) {
        open_folder(folder);
    }
}

void Classroom::read_folder(const QString& folder, const std::function<void(std::vector<Lesson>)>& then) {
    const auto report = [this](const QString& cause) {
        if (!cause.isEmpty()) {
            report_failure(&window_, "The lessons were not opened", cause);
        }
    };
    const auto work = [folder, then, report](const std::stop_token&, const Legwork::Post& post) {
        try {
            post([then, lessons = read_course(folder.toStdString())] { then(lessons); });
        } catch (const LessonError& error) {
            post([report, cause = QString(error.what())] { report(cause); });
        }
    };
    reading_.start(work, report);
}

void Classroom::open_folder(const QString& folder) {
    if (folder.isEmpty()) {
        reading_.cancel();
        open_course({}, built_in_lessons());
    } else {
        read_folder(folder, [this, folder](std::vector<Lesson> lessons) { open_course(folder, std::move(lessons)); });
    }
}

void Classroom::open_course(const QString& folder, std::vector<Lesson> lessons) {
    if (!window_.document().may_discard()) {
        return;
    }
    // A folder that is read again stays at its lesson.
    const bool stays = sitting_ && folder == folder_;
    const auto same = stays ? std::ranges::find(lessons, sitting_->lesson().name, &Lesson::name) : lessons.end();
    const int index = same == lessons.end() ? -1 : static_cast<int>(same - lessons.begin());
    sitting_.reset();
    set_course(folder, std::move(lessons));
    enter(index >= 0 ? index : lesson_to_continue().value_or(0));
}

void Classroom::set_course(const QString& folder, std::vector<Lesson> lessons) {
    folder_ = folder;
    course_ = std::make_shared<const std::vector<Lesson>>(std::move(lessons));
    if (Settings settings = window_.settings(); settings.course_folder != folder) {
        settings.course_folder = folder;
        window_.set_settings(settings);
    }
    emit changed();
}

void Classroom::enter(int index) {
    const std::shared_ptr<const Lesson> lesson(course_, &course_->at(index));
    const auto title_at = [this](int at) {
        return at >= 0 && at < std::ssize(*course_) ? plain_title((*course_)[at].title) : QString();
    };
    if (!staging_) {
        staging_.emplace(window_);
    }
    current_ = index;
    keeper_.catch_up();
    keeper_.visit(*lesson);
    const auto keep = [this] {
        if (sitting_) {
            sitting_->keep_text();
        }
        return keeper_.catch_up();
    };
    window_.document().load_kept(QString::fromStdString(lesson->name + ".cpp"),
                                 QString::fromStdString(keeper_.progress().of(*lesson).text.value_or(lesson->start)),
                                 {.whereabouts = "Learn  ›  " + title_at(index),
                                  .keep = keep,
                                  .baseline = lesson->is_timed ? std::optional(lesson->start) : std::nullopt});
    view_.show_lesson(*lesson, {index + 1, title_at(index - 1), title_at(index + 1)});
    bar_->show();
    staging_->set_for(*lesson);
    sitting_ = std::make_unique<Sitting>(window_, view_, keeper_, lesson);
    show_progress();
}

void Classroom::leave() {
    if (staging_ && window_.document().may_discard()) {
        // A copy, since opening a document ends the staging.
        const Staging::Before before = staging_->before();
        return_to(window_, before);
    }
}

void Classroom::end_lessons() {
    current_ = -1;
    bar_->hide();
    staging_->strike();
    staging_.reset();
    show_progress();
}

void Classroom::show_progress() {
    const CourseOutline now = sitting_ ? outline() : CourseOutline();
    bar_->set_outline(now);
    window_.status_bar().set_note(sitting_ ? now.progress() : QString());
    if (sitting_) {
        view_.page().show_warning(keeper_.notice());
    }
    emit changed();
}

} // namespace lw
