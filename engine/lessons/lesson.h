#pragma once

#include "engine/live/array.h"

#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace lw {

/// A number that is read off a run, such as how many points of a Func were stored.
struct Measure {
    /// As in `task.toml`.
    std::string count;
    /// A Func, a stage or an input. Empty for all.
    std::string of;
};

/// What a task checks. Only `engine/lessons` looks inside.
struct GoalCheck;

/// A lesson's folder, as `docs/lessons.md` describes it.
struct Lesson {
    struct Goal {
        /// Markdown, one line.
        std::string text;
        std::shared_ptr<const GoalCheck> check;
    };

    /// Figures of several schedules side by side, worked out as the lesson is read.
    struct Table {
        struct Row {
            std::string title;
            /// Empty for the learner's own text.
            std::string variant;
        };
        struct Column {
            std::string title;
            Measure measure;
        };

        std::string heading;
        std::vector<Row> rows;
        std::vector<Column> columns;
    };

    /// The folder's name without its number, such as `sliding`.
    std::string name;
    /// Empty for one that is built in.
    std::string folder;
    /// The first heading of `lesson.md`, and the Markdown after it.
    std::string title;
    std::string text;
    std::string summary;
    int minutes = 0;

    std::string start;
    std::optional<std::string> solution;
    /// Whole texts, by name. `start` is the starting text.
    std::map<std::string, std::string> variants;
    std::optional<Table> table;

    /// Markdown.
    std::string task;
    std::vector<std::string> hints;
    std::vector<Goal> goals;

    /// Empty for the host.
    std::string target;
    /// Of playback, of the checks, and of the picture and the clock.
    Shape size;
    Shape check_size;
    Shape run_size;
    bool scales_factors = false;
    /// It is about the time of a run, so the window shows the clock.
    bool is_timed = false;
    int threads = 4;
    int32_t cache_line_bytes = 8;
    int32_t cache_lines = 8;
    /// The names of a pane and of an overlay, as in a link.
    std::string view;
    std::string overlay;
};

/// A lesson that cannot be read. The message names the file, the line if there is one, and the cause.
struct LessonError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Whether it is meant as one lesson, and not as a course.
bool is_lesson_folder(const std::string& folder);
/// It runs the starting text, to see that it can be marked. Throws LessonError.
Lesson read_lesson(const std::string& folder);
/// The lessons in a folder, in the order of their folders' names, or the one that the folder is. Throws LessonError.
std::vector<Lesson> read_course(const std::string& folder);
const std::vector<Lesson>& built_in_lessons();

} // namespace lw
