#pragma once

#include "engine/lessons/lesson.h"

#include <filesystem>
#include <functional>
#include <mutex>

namespace lw {

/// How far the learner has come in one lesson.
struct LessonProgress {
    bool is_done = false;
    /// It was done only with a text that the lesson gives, such as its solution.
    bool was_helped = false;
    int hints_seen = 0;
    bool saw_solution = false;
    /// The learner's own. Absent while it is the starting text.
    std::optional<std::string> text;

    bool operator==(const LessonProgress&) const = default;
};

struct CourseProgress {
    /// By the lessons' names.
    std::map<std::string, LessonProgress> lessons;
    /// The name of the one that was opened last.
    std::string last_lesson;

    bool operator==(const CourseProgress&) const = default;
};

struct Progress {
    /// By `course_of`.
    std::map<std::string, CourseProgress> courses;
    /// The course of the lesson that was opened last. Absent until one has been.
    std::optional<std::string> last_course;

    LessonProgress of(const Lesson& lesson) const;
    bool operator==(const Progress&) const = default;
};

/// The folder that holds the lesson's own. Empty for one that is built in.
std::string course_of(const Lesson& lesson);

/// Keeps progress in one file, in the format that docs/lessons.md describes. Each change is made to what the file holds
/// at that moment, so two windows keep each other's work. No call throws: where the file cannot be used, progress lasts
/// as long as the store, and `notice` says why. Any thread may call it, and each call waits for the disk.
class ProgressStore {
public:
    /// Under XDG_DATA_HOME, else under ~/.local/share. Empty if there is no home.
    static std::filesystem::path default_file();

    /// With an empty path nothing is stored.
    explicit ProgressStore(std::filesystem::path file = default_file()) : file_(std::move(file)) {}

    Progress load();
    // Both give all progress as it then stands. `edit` is called once, before `change` returns.
    Progress change(const Lesson& lesson, const std::function<void(LessonProgress&)>& edit);
    /// Makes it the last lesson.
    Progress visit(const Lesson& lesson);

    /// What the user should know about the file, as a sentence. Empty if all is well.
    std::string notice() const;
    /// False if there is no file, or the last call could not use it.
    bool is_stored() const;

private:
    Progress update(const std::function<void(Progress&)>& edit);
    void take_in_file();

    std::filesystem::path file_;
    mutable std::mutex mutex_;
    Progress progress_;
    /// What the file held when it was last read or written. Where `progress_` differs, it has yet to be stored.
    Progress filed_;
    /// Why the last call could not use the file, and what became of a damaged one.
    std::string failure_;
    std::string damage_;
};

} // namespace lw
