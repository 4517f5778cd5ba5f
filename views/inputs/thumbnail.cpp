#include "views/inputs/thumbnail.h"

#include "engine/live/picture/axes.h"

#include <algorithm>
#include <cmath>

namespace lw::inputs {

QImage make_thumbnail(const Array& array, QSize wanted) {
    if (array.count() == 0) {
        return {};
    }
    const QSize size = wanted * 2;
    const PictureAxes axes = guess_axes(array.shape());
    const auto offset = [&](int dimension, int step, int steps) {
        return dimension < 0 ? 0 : array.shape()[dimension].extent * step / steps * array.stride(dimension);
    };
    const int64_t channel_stride = axes.colour < 0 ? 0 : array.stride(axes.colour);
    std::vector<double> values;
    for (int y = 0; y < size.height(); ++y) {
        for (int x = 0; x < size.width(); ++x) {
            const int64_t pixel = offset(axes.across, x, size.width()) + offset(axes.down, y, size.height());
            for (int channel = 0; channel < 3; ++channel) {
                const double value = array.get(pixel + channel * channel_stride).to_double();
                // Halved, so that the span cannot overflow.
                values.push_back(std::isfinite(value) ? value / 2 : 0);
            }
        }
    }

    const auto range = std::ranges::minmax(values);
    const auto level = [&](double value) {
        return range.min < range.max ? int((value - range.min) / (range.max - range.min) * 255) : 128;
    };
    QImage thumbnail(size, QImage::Format_RGB32);
    auto* pixels = reinterpret_cast<QRgb*>(thumbnail.bits());
    for (size_t index = 0; index < values.size(); index += 3) {
        pixels[index / 3] = qRgb(level(values[index]), level(values[index + 1]), level(values[index + 2]));
    }
    return thumbnail.scaled(wanted, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

} // namespace lw::inputs
