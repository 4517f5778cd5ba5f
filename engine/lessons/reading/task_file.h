#pragma once

#include "engine/lessons/goal_check.h"
#include "engine/lessons/reading/mistakes.h"

namespace lw::grading {

/// What is left to settle once the lesson's other files are known.
struct TaskReferences {
    /// Those of the goals, and one for each column of the table.
    std::vector<GoalCheck> checks;
    /// By the variants' names.
    std::map<std::string, std::string> schedules;
    /// The line of each key at the top.
    std::map<std::string, int> lines;
};

/// Fills in what `task.toml` says, but for the variants. A size that it does not give stays empty. Throws LessonError.
TaskReferences read_task(const LessonFile& file, Lesson& lesson);

const std::vector<std::string>& overlay_names();

} // namespace lw::grading
