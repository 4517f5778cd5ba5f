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

    /// `size` is in the units of `draw`; the picture has `scale` pixels to each.
    QImage render(QSize size, double scale, const QColor& background, const std::function<void(Drawing&)>& draw,
                  const std::function<QImage(const CanvasFrame&)>& renderer);

private:
    ImGuiContext* context_;
    std::shared_ptr<Texture> shapes_;
    TextAtlas atlas_;
};

} // namespace lw
