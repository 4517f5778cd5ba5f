#pragma once

#include "views/playback/controls/timeline_plan.h"

class QPainter;

namespace lw {

class Selection;

/// The lanes, which are the same at every tick.
void paint_timeline_lanes(QPainter& painter, const TimelinePlan& plan, const PlayState& state,
                          const Selection& selection);
/// Over those: a veil on what is to come, the names and counts, and the playhead.
void paint_timeline_position(QPainter& painter, const TimelinePlan& plan, const PlayState& state,
                             const Selection& selection, bool has_focus);

} // namespace lw
