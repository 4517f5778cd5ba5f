#pragma once

#include "views/common/selection/roster.h"
#include "views/steps/picture/step_marks.h"

namespace lw {

class Drawing;

/// In an illegal step, the loops that are marked are those that it would have changed.
void draw_step(Drawing& drawing, const StepMarks& marks, const Roster& roster, bool is_illegal);

} // namespace lw
