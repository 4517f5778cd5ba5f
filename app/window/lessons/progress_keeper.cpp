#include "app/window/lessons/progress_keeper.h"

namespace lw {

ProgressKeeper::ProgressKeeper() {
    thread_.setMaxThreadCount(1);
}

void ProgressKeeper::change(const Lesson& lesson, const std::function<void(LessonProgress&)>& edit) {
    LessonProgress& own = progress_.courses[course_of(lesson)].lessons[lesson.name];
    const LessonProgress before = own;
    edit(own);
    if (own != before) {
        store([this, lesson, edit] { store_.change(lesson, edit); });
        emit changed();
    }
}

void ProgressKeeper::visit(const Lesson& lesson) {
    progress_.last_course = course_of(lesson);
    progress_.courses[course_of(lesson)].last_lesson = lesson.name;
    store([this, lesson] { store_.visit(lesson); });
}

void ProgressKeeper::store(const std::function<void()>& work) {
    thread_.start([this, work] {
        work();
        const auto deliver = [this, notice = QString::fromStdString(store_.notice())] {
            notice_ = notice;
            emit changed();
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    });
}

bool ProgressKeeper::catch_up() {
    thread_.waitForDone();
    progress_ = store_.load();
    notice_ = QString::fromStdString(store_.notice());
    return store_.is_stored();
}

} // namespace lw
