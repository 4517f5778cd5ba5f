#pragma once

#include "engine/lessons/goal_check.h"

namespace lw::grading {

/// Reads `parallel y > ... > vector x 8`. Throws LessonError with the cause alone.
LoopPattern parse_loop_pattern(const std::string& text);

} // namespace lw::grading
