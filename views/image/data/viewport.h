#pragma once

#include <QRectF>

namespace lw::image {

/// Where data lies on the screen. It keeps the content fitted until the user zooms, and never loses sight of it.
class Viewport {
public:
    /// `area` is on the screen; `content` is in the data's coordinates, and has no height if it is a graph.
    void set_geometry(const QRectF& area, const QRectF& content);
    const QRectF& area() const { return area_; }

    void fit();
    bool is_fitted() const { return fitted_; }
    /// The width of an element on the screen.
    double zoom() const { return zoom_; }
    /// Keeps what is at `anchor`, on the screen, in its place.
    void set_zoom(double zoom, QPointF anchor);
    void pan(QPointF on_screen);
    void centre_on(QPointF in_data);

    QPointF to_screen(QPointF point) const { return area_.center() + (point - centre_) * zoom_; }
    QPointF to_data(QPointF point) const { return centre_ + (point - area_.center()) / zoom_; }
    QRectF to_screen(const QRectF& box) const { return {to_screen(box.topLeft()), box.size() * zoom_}; }
    QRectF to_data(const QRectF& box) const { return {to_data(box.topLeft()), box.size() / zoom_}; }

private:
    double fitting_zoom() const;

    QRectF area_{0, 0, 1, 1};
    QRectF content_{0, 0, 1, 1};
    QPointF centre_;
    double zoom_ = 1;
    bool fitted_ = true;
};

} // namespace lw::image
