#pragma once

#include "views/canvas/drawing.h"
#include "views/image/data/picture.h"
#include "views/image/data/viewport.h"

namespace lw::image {

/// Draws the pixels of a picture and, once they are large, a grid and their values.
class PictureLayer {
public:
    void draw(Drawing& drawing, const Picture& picture, const Viewport& viewport, const QRectF& screen);

private:
    void draw_pixels(Drawing& drawing, const Picture& picture, const Viewport& viewport, const QRectF& visible);

    /// The part of one level of the pyramid that is in sight, and a little more.
    std::shared_ptr<Texture> texture_;
    qint64 level_key_ = 0;
    QRect part_;
};

} // namespace lw::image
