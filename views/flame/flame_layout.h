#pragma once

#include "engine/analysis/pictures/flame.h"

#include <QRectF>

namespace lw {

struct FlameBox {
    /// An index into the flame's frames.
    int frame = 0;
    QRectF box;
    /// It holds the frame that fills the width, and is wider than it is drawn.
    bool is_above_focus = false;
};

/// As tall as lets all rows fit, within what can be read.
double flame_row_height(const Flame& flame, double room);

/// `focus` fills the width of `first_row`, under the frames that hold it. What is narrower than a pixel is left out.
std::vector<FlameBox> lay_out_flame(const Flame& flame, int focus, const QRectF& first_row);

/// The frame that an arrow key leads to, which is `from` if there is none. Down goes to the widest child.
int neighbour_in_flame(const Flame& flame, int from, Qt::Key arrow);

} // namespace lw
