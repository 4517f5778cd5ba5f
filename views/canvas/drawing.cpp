#include "views/canvas/drawing.h"

#include "views/canvas/text_atlas.h"

#include <cmath>

namespace lw {
namespace {

ImVec2 to_imgui(QPointF point) {
    return {float(point.x()), float(point.y())};
}

ImU32 to_imgui(const QColor& colour) {
    return IM_COL32(colour.red(), colour.green(), colour.blue(), colour.alpha());
}

} // namespace

QRectF Drawing::snapped(const QRectF& box) const {
    const auto snap = [&](QPointF point) {
        return QPointF(std::round(point.x() * scale_), std::round(point.y() * scale_));
    };
    return {snap(box.topLeft()), snap(box.bottomRight())};
}

void Drawing::fill(const QRectF& box, const QColor& colour, double radius) {
    QRectF device = snapped(box);
    // Hairlines keep one thickness wherever they fall.
    if (box.width() <= 1) {
        device.setWidth(std::max(1.0, std::floor(box.width() * scale_)));
    }
    if (box.height() <= 1) {
        device.setHeight(std::max(1.0, std::floor(box.height() * scale_)));
    }
    list_.AddRectFilled(to_imgui(device.topLeft()), to_imgui(device.bottomRight()), to_imgui(colour),
                        float(radius * scale_));
}

void Drawing::outline(const QRectF& box, const QColor& colour, double radius, double width) {
    const double thickness = std::max(1.0, std::floor(width * scale_));
    const QRectF middle = snapped(box).adjusted(thickness / 2, thickness / 2, -thickness / 2, -thickness / 2);
    list_.PathRect(to_imgui(middle.topLeft()), to_imgui(middle.bottomRight()), float(radius * scale_));
    list_.PathStroke(to_imgui(colour), ImDrawFlags_Closed, float(thickness));
}

void Drawing::add_path(std::span<const QPointF> points) {
    for (const QPointF& point : points) {
        list_.PathLineTo(to_imgui(point * scale_));
    }
}

void Drawing::line(std::span<const QPointF> points, const QColor& colour, double width) {
    // ImGui's 16-bit indices must cover a whole stroke.
    constexpr size_t longest = 4096;
    for (size_t first = 0; first + 1 < points.size(); first += longest - 1) {
        add_path(points.subspan(first, std::min(longest, points.size() - first)));
        list_.PathStroke(to_imgui(colour), ImDrawFlags_None, float(width * scale_));
    }
}

void Drawing::polygon(std::span<const QPointF> points, const QColor& colour) {
    add_path(points);
    list_.PathFillConvex(to_imgui(colour));
}

void Drawing::text(QPointF anchor, Qt::Alignment side, const QString& text, const QFont& font, const QColor& colour) {
    const TextAtlas::Label label = atlas_.find_or_draw(text, font);
    const QSizeF size = label.pixels.size().shrunkBy(QMargins() + TextAtlas::margin);
    const double across = side & Qt::AlignRight ? 1 : side & Qt::AlignHCenter ? 0.5 : 0;
    const double down = side & Qt::AlignBottom ? 1 : side & Qt::AlignVCenter ? 0.5 : 0;
    const QPointF corner(std::round(anchor.x() * scale_ - across * size.width()) - TextAtlas::margin,
                         std::round(anchor.y() * scale_ - down * size.height()) - TextAtlas::margin);
    add_image(QRectF(corner, label.pixels.size()), label.page, label.pixels, colour);
}

void Drawing::stamp(const QRectF& box, int shape, const std::function<void(QPainter&, QSizeF)>& draw,
                    const QColor& colour) {
    const QRect device = snapped(box).toRect();
    if (!device.isEmpty()) {
        const TextAtlas::Label drawn = atlas_.find_or_draw(shape, device.size(), draw);
        add_image(device, drawn.page, drawn.pixels, colour);
    }
}

void Drawing::image(const QRectF& box, const std::shared_ptr<Texture>& texture, const QRectF& source) {
    add_image(QRectF(box.topLeft() * scale_, box.size() * scale_), texture, source, Qt::white);
}

void Drawing::add_image(const QRectF& device_box, const std::shared_ptr<Texture>& texture, const QRectF& source,
                        const QColor& tint) {
    if (textures_.empty() || textures_.back() != texture) {
        textures_.push_back(texture);
    }
    const auto in_texture = [&](QPointF point) {
        return to_imgui(QPointF(point.x() / texture->pixels.width(), point.y() / texture->pixels.height()));
    };
    list_.AddImage(texture.get(), to_imgui(device_box.topLeft()), to_imgui(device_box.bottomRight()),
                   in_texture(source.topLeft()), in_texture(source.bottomRight()), to_imgui(tint));
}

void Drawing::push_clip(const QRectF& box) {
    const QRectF device = snapped(box);
    list_.PushClipRect(to_imgui(device.topLeft()), to_imgui(device.bottomRight()), true);
}

void Drawing::pop_clip() {
    list_.PopClipRect();
}

} // namespace lw
