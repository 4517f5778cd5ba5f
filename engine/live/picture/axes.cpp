#include "engine/live/picture/axes.h"

#include <algorithm>

namespace lw {

PictureAxes guess_axes(const Shape& shape) {
    std::vector<int> spread;
    for (int dimension = 0; dimension < std::ssize(shape); ++dimension) {
        if (shape[dimension].extent != 1) {
            spread.push_back(dimension);
        }
    }
    const auto extent = [&](int index) { return shape[spread[index]].extent; };
    if (spread.size() >= 3 && extent(0) <= 4 && extent(1) > 4 && extent(2) > 4) {
        std::rotate(spread.begin(), spread.begin() + 1, spread.begin() + 3);
    }
    PictureAxes axes;
    if (!shape.empty()) {
        axes.across = spread.empty() ? 0 : spread[0];
    }
    if (spread.size() >= 2) {
        axes.down = spread[1];
    }
    if (spread.size() >= 3 && (extent(2) == 3 || extent(2) == 4)) {
        axes.colour = spread[2];
    }
    return axes;
}

} // namespace lw
