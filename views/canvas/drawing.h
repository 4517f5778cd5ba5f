#pragma once

#include <QColor>
#include <QFont>
#include <QRectF>

#include <functional>
#include <memory>
#include <span>
#include <vector>

class QPainter;
struct ImDrawList;

namespace lw {

class TextAtlas;
struct Texture;

/// Adds shapes to an ImGui draw list. It takes the widget's coordinates and puts straight edges and text on whole
/// device pixels, so they are sharp at any scale factor.
class Drawing {
public:
    Drawing(ImDrawList& list, TextAtlas& atlas, double scale) : list_(list), atlas_(atlas), scale_(scale) {}

    /// Device pixels per unit.
    double scale() const { return scale_; }

    /// At least one device pixel each way.
    void fill(const QRectF& box, const QColor& colour, double radius = 0);
    /// The line lies inside the box.
    void outline(const QRectF& box, const QColor& colour, double radius = 0, double width = 1);
    void line(std::span<const QPointF> points, const QColor& colour, double width = 1);
    /// Convex, and clockwise.
    void polygon(std::span<const QPointF> points, const QColor& colour);
    /// One line, placed so that `anchor` is on the given side of it.
    void text(QPointF anchor, Qt::Alignment side, const QString& text, const QFont& font, const QColor& colour);
    /// A small shape that recurs, at the cost of two triangles. `draw` paints it in white, once for each size, and
    /// `shape` tells it from the canvas's others.
    void stamp(const QRectF& box, int shape, const std::function<void(QPainter&, QSizeF)>& draw, const QColor& colour);
    /// Stretches the pixels in `source` over the box, which is taken as it is.
    void image(const QRectF& box, const std::shared_ptr<Texture>& texture, const QRectF& source);

    /// Until `pop_clip`, draws only where this box and the enclosing ones overlap.
    void push_clip(const QRectF& box);
    void pop_clip();

private:
    QRectF snapped(const QRectF& box) const;
    void add_path(std::span<const QPointF> points);
    void add_image(const QRectF& device_box, const std::shared_ptr<Texture>& texture, const QRectF& source,
                   const QColor& tint);

    ImDrawList& list_;
    TextAtlas& atlas_;
    double scale_;
    /// Alive until the frame has been rendered.
    std::vector<std::shared_ptr<Texture>> textures_;
};

} // namespace lw
