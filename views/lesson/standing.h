#pragma once

#include "engine/lessons/marking.h"

#include <QString>

namespace lw {

/// How the learner's text stands to the task, in words.
struct TaskStanding {
    enum class Kind : uint8_t { Checking, Broken, Unmet, Passed };

    Kind kind = Kind::Checking;
    /// "2 of 3 met"
    QString count;
    /// What keeps the goals from being checked, or what the success rests on. Plain text, and often empty.
    QString note;
};

/// What a text that passes may owe to the lesson.
enum class LessonHelp : uint8_t { None, Solution, Variant };

/// With null, the text has not been marked yet.
TaskStanding standing_of(const Marks* marks, LessonHelp help);

} // namespace lw
