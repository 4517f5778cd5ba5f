#pragma once

#include "engine/lessons/reading/task_file.h"
#include "engine/pipeline/pipeline.h"

namespace lw::grading {

/// That what a check names is in the starting text, or could be made by a schedule, and suits the check. Throws
/// LessonError.
void check_references(const LessonFile& task, const GoalCheck& check, const Pipeline& start);

/// Gives the sizes that the task leaves out their defaults. Throws LessonError if one does not suit the outputs.
void settle_sizes(const LessonFile& task, const TaskReferences& references, const Pipeline& start, Lesson& lesson);

} // namespace lw::grading
