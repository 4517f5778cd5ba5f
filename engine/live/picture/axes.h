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

/// Calls `visit` with a zero of the C++ type in which an array stores its elements.
template <typename Visit>
void with_element_type(Type type, Visit&& visit) {
    if (type.is_float()) {
        return type.bits == 32 ? visit(float{}) : visit(double{});
    }
    switch (type.bytes()) {
    case 1:
        return type.is_int() ? visit(int8_t{}) : visit(uint8_t{});
    case 2:
        return type.is_int() ? visit(int16_t{}) : visit(uint16_t{});
    case 4:
        return type.is_int() ? visit(int32_t{}) : visit(uint32_t{});
    default:
        return type.is_int() ? visit(int64_t{}) : visit(uint64_t{});
    }
}

} // namespace lw
