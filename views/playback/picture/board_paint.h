#pragma once

#include "views/canvas/drawing.h"
#include "views/playback/picture/marks/draw_list.h"

namespace lw::board {

void paint_board(Drawing& drawing, const DrawList& list);

} // namespace lw::board
