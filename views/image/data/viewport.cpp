#include "views/image/data/viewport.h"

#include <algorithm>

namespace lw::image {
namespace {

constexpr double largest_zoom = 128;
/// How far a picture's edge can be pulled in, to get it out from under the buttons.
constexpr double overshoot = 40;

} // namespace

void Viewport::set_geometry(const QRectF& area, const QRectF& content) {
    // A border more or less is the same picture; anything else is a new one.
    const bool alike = std::abs(content.width() - content_.width()) <= content.width() / 4 &&
                       std::abs(content.height() - content_.height()) <= content.height() / 4;
    area_ = QRectF(area.topLeft(), area.size().expandedTo({1, 1}));
    content_ = content;
    if (fitted_ || !alike) {
        fit();
    } else {
        centre_on(centre_);
    }
}

double Viewport::fitting_zoom() const {
    const double across = area_.width() / std::max(content_.width(), 1.0);
    return std::min({across, content_.height() > 0 ? area_.height() / content_.height() : across, largest_zoom});
}

void Viewport::fit() {
    fitted_ = true;
    zoom_ = fitting_zoom();
    centre_ = content_.center();
}

void Viewport::set_zoom(double zoom, QPointF anchor) {
    const QPointF held = to_data(anchor);
    const double smallest = content_.height() > 0 ? std::min(fitting_zoom(), 0.25) : fitting_zoom();
    zoom_ = std::clamp(zoom, smallest, largest_zoom);
    centre_on(held - (anchor - area_.center()) / zoom_);
    fitted_ = zoom_ == fitting_zoom() && zoom < zoom_;
    if (fitted_) {
        fit();
    }
}

void Viewport::pan(QPointF on_screen) {
    centre_on(centre_ - on_screen / zoom_);
}

void Viewport::centre_on(QPointF in_data) {
    const auto keep = [&](double wanted, double low, double high, double on_screen) {
        const double half = (on_screen / 2 - (content_.height() > 0 ? overshoot : 0)) / zoom_;
        return (high - low) * zoom_ <= on_screen + 0.5 ? (low + high) / 2 : std::clamp(wanted, low + half, high - half);
    };
    centre_ = {keep(in_data.x(), content_.left(), content_.right(), area_.width()),
               keep(in_data.y(), content_.top(), content_.bottom(), area_.height())};
}

} // namespace lw::image
