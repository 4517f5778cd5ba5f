#pragma once

#include "engine/live/picture/painting.h"

namespace lw::picture {

/// The scene of the test picture. A wider picture shows more of the town; it is stretched only at extreme shapes.
class Town {
public:
    Town(int64_t width, int64_t height);

    /// `row` and `scratch` are as long as the picture is wide. Rows may be rendered by several threads at once.
    void render_row(int64_t y, std::span<Colour> row, std::span<Colour> scratch) const;

private:
    void render_water(float y, std::span<Colour> row, std::span<Colour> scratch) const;

    /// Pixels per unit. The scene is 1000 units high.
    Point scale_;
    Painting land_;
    Painting afloat_;
};

} // namespace lw::picture
