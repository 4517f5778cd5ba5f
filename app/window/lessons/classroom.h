#pragma once

#include "app/window/lessons/progress_keeper.h"
#include "app/window/lessons/sitting.h"
#include "app/window/lessons/staging.h"
#include "views/lesson/course/course_outline.h"

namespace lw {

class CourseBar;

/// The course, the learner's way through it, and the way into lessons and out again.
class Classroom : public QObject {
    Q_OBJECT

public:
    explicit Classroom(MainWindow& window);

    /// Null outside a lesson.
    Sitting* sitting() const { return sitting_.get(); }
    /// A teacher's folder. Empty for the built-in course.
    const QString& folder() const { return folder_; }
    bool has_neighbour(int step) const;
    /// With no entries until a folder has been read.
    CourseOutline outline() const;
    /// The lesson that Continue opens, if the learner has begun. It reads the stored progress, but no folder.
    std::optional<int> lesson_to_continue();

    void show_list();
    void continue_course();
    void open_lesson(int index);
    /// Past the last lesson it shows the list.
    void step(int count);
    void choose_folder();
    /// With an empty path, the built-in course. Reports a faulty folder, and then stays where it is.
    void open_folder(const QString& folder);
    /// For lessons that have been read already.
    void open_course(const QString& folder, std::vector<Lesson> lessons);
    /// Goes back to the document from before the lessons.
    void leave();

signals:
    /// The lesson, the course or the progress is another.
    void changed();

private:
    using Course = std::shared_ptr<const std::vector<Lesson>>;

    /// Goes on once the folder from an earlier start has been read.
    void with_course(const std::function<void()>& then);
    void read_folder(const QString& folder, const std::function<void(std::vector<Lesson>)>& then);
    void set_course(const QString& folder, std::vector<Lesson> lessons);
    /// Asks nothing.
    void enter(int index);
    void end_lessons();
    void show_progress();

    MainWindow& window_;
    LessonView& view_;
    CourseBar* bar_;
    ProgressKeeper keeper_;
    QString folder_;
    Course course_;
    int current_ = -1;
    /// While a lesson is open.
    std::optional<Staging> staging_;
    std::unique_ptr<Sitting> sitting_;
    Legwork reading_;
};

} // namespace lw
