#pragma once

#include "engine/live/array.h"

namespace lw {

/// Which dimensions of an array make a picture. Each is -1 where there is none.
struct PictureAxes {
    int across = -1;
    int down = -1;
    /// Holds red, green, blue and perhaps alpha.
    int colour = -1;

    bool operator==(const PictureAxes&) const = default;
};

/// Knows (x, y, c) and (c, x, y), and passes over dimensions of one element.
PictureAxes guess_axes(const Shape& shape);

} // namespace lw
