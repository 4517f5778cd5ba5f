#pragma once

#include "views/canvas/drawing.h"

namespace lw::board {

/// The shapes that cells are made of. Each is drawn to suit the size of its box.
enum class Stamp : uint8_t {
    Fill,
    Hairline,
    Bold,
    Dashed,
    Hatch,
    Dot,
    Cross,
    /// In a corner: at the top right, and the others at the top left.
    Notch,
    BackArrow,
    Plus,
    Wedge,
    HollowWedge,
};

void stamp(Drawing& drawing, Stamp shape, const QRectF& box, const QColor& colour);

/// The side of the notch in a cell of that side.
double notch_side(double cell_side);

} // namespace lw::board
