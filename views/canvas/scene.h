#pragma once

#include "views/canvas/drawing.h"
#include "views/canvas/text_atlas.h"

#include <functional>

namespace lw {

/// An ImGui context that turns drawing calls into frames. It needs no widget, so it also serves tests and exports.
class Scene {
public:
    Scene();
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    ~Scene();

    /// The picture has `scale` pixels to each unit of `size`, and a unit of `draw` takes `magnification` of those.
    QImage render(QSize size, double scale, const QColor& background, const std::function<void(Drawing&)>& draw,
                  const std::function<QImage(const CanvasFrame&)>& renderer, double magnification = 1);

private:
    ImGuiContext* context_;
    std::shared_ptr<Texture> shapes_;
    TextAtlas atlas_;
};

} // namespace lw
