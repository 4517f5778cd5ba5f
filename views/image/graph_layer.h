#pragma once

#include "views/canvas/drawing.h"
#include "views/image/data/picture.h"
#include "views/image/data/viewport.h"

namespace lw::image {

/// Draws a buffer of one dimension in the viewport's area: bars if they have room, and otherwise their outline.
/// The values' scale goes outside the area, on the side given, and the coordinates below it.
void draw_graph(Drawing& drawing, const Picture& picture, const Viewport& viewport, Qt::AlignmentFlag scale_side,
                const QColor& colour);

} // namespace lw::image
