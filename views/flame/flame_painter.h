#pragma once

#include "views/flame/flame_layout.h"

class QPainter;

namespace lw {

struct Roster;

void paint_flame_frame(QPainter& painter, const Flame& flame, const FlameBox& placed, const Roster& roster);
/// One line on a frame: its time, its share and what it is.
void paint_flame_summary(QPainter& painter, const QRectF& line, const Flame& flame, int frame);

} // namespace lw
