#pragma once

#include "app/commands/json_line.h"
#include "engine/lessons/lesson.h"

#include <chrono>

namespace lw {

struct Graded {
    /// One of the `submissions` of `grade --json`.
    Json record;
    bool is_our_fault = false;
};

/// Reads and marks a file in a process of its own, so that nothing in it can stop, slow or write to this one.
Graded grade_apart(const Lesson& lesson, const std::string& path, std::chrono::milliseconds time_limit);

/// With no marks, for this reason.
Graded graded_zero(const Lesson& lesson, const std::string& path, const std::string& problem);

} // namespace lw
