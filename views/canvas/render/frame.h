#pragma once

#include <QImage>

#include <imgui.h>

#include <memory>
#include <span>

namespace lw {

/// What an ImTextureID points to. A renderer keeps its copy for as long as the texture lives.
struct Texture : std::enable_shared_from_this<Texture> {
    static constexpr QImage::Format format = QImage::Format_RGBA8888;

    /// Uploaded again after any change.
    QImage pixels;
    /// Interpolates between pixels, where otherwise the nearest is taken.
    bool smooth = false;
};

inline std::shared_ptr<Texture> make_texture(QImage pixels, bool smooth) {
    auto texture = std::make_shared<Texture>();
    texture->pixels = std::move(pixels).convertToFormat(Texture::format);
    texture->smooth = smooth;
    return texture;
}

inline const Texture& texture_of(const ImDrawCmd& command) {
    return *static_cast<const Texture*>(command.TextureId);
}

/// One picture to render, in device pixels.
struct CanvasFrame {
    std::span<ImDrawList* const> lists;
    QSize size;
    QRgb background = 0;

    QRect clip(const ImDrawCmd& command) const {
        const ImVec4& box = command.ClipRect;
        return QRectF(QPointF(box.x, box.y), QPointF(box.z, box.w)).toRect() & QRect(QPoint(), size);
    }
};

} // namespace lw
