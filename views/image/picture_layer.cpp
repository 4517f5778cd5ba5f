#include "views/image/picture_layer.h"

#include "views/canvas/render/frame.h"
#include "views/common/style/fonts.h"
#include "views/common/style/theme.h"

#include <QFontMetricsF>

namespace lw::image {
namespace {

constexpr double grid_zoom = 14;
constexpr double values_zoom = 30;

/// A pyramid's alpha only flags marks.
QImage opaque_copy(const QImage& level, const QRect& part) {
    QImage copy(part.size(), Texture::format);
    for (int row = 0; row < part.height(); ++row) {
        const auto* from = reinterpret_cast<const QRgb*>(level.constScanLine(part.top() + row)) + part.left();
        std::transform(from, from + part.width(), reinterpret_cast<ImU32*>(copy.scanLine(row)),
                       [](QRgb pixel) { return IM_COL32(qRed(pixel), qGreen(pixel), qBlue(pixel), 255); });
    }
    return copy;
}

void draw_grid(Drawing& drawing, const QRectF& cells, double zoom) {
    const QColor line(128, 128, 128, 70);
    for (int column = 1; column < qRound(cells.width() / zoom); ++column) {
        drawing.fill({cells.left() + column * zoom, cells.top(), 1, cells.height()}, line);
    }
    for (int row = 1; row < qRound(cells.height() / zoom); ++row) {
        drawing.fill({cells.left(), cells.top() + row * zoom, cells.width(), 1}, line);
    }
}

/// With as many digits as fit; empty if too few do.
QString fitting_value(Scalar value, qsizetype characters) {
    for (int digits = 6; digits >= 2; --digits) {
        if (QString text = format_value(value, digits); text.size() <= characters) {
            return text;
        }
    }
    return {};
}

void draw_values(Drawing& drawing, const Picture& picture, const Viewport& viewport, const QRect& cells) {
    constexpr double line_height = 14;
    const Plane& plane = picture.plane;
    if (viewport.zoom() < std::max(values_zoom, line_height * plane.channels() + 4)) {
        return;
    }
    const QFont font = code_font(11);
    const auto characters = qsizetype((0.85 * viewport.zoom() - 2) / QFontMetricsF(font).horizontalAdvance('0'));
    for (int row = cells.top(); row <= cells.bottom(); ++row) {
        for (int column = cells.left(); column <= cells.right(); ++column) {
            const QRgb under = picture.pyramid.front().pixel(column, row);
            const QColor ink = 3 * qRed(under) + 6 * qGreen(under) + qBlue(under) > 1200 ? Qt::black : Qt::white;
            const QPointF centre = viewport.to_screen(plane.bounds().topLeft() + QPointF(column + 0.5, row + 0.5));
            for (int channel = 0; channel < plane.channels(); ++channel) {
                drawing.text(centre + QPointF(0, line_height * (channel - (plane.channels() - 1) / 2.0)),
                             Qt::AlignCenter, fitting_value(plane.at(column, row, channel), characters), font, ink);
            }
        }
    }
}

} // namespace

void PictureLayer::draw(Drawing& drawing, const Picture& picture, const Viewport& viewport, const QRectF& screen) {
    const QRectF bounds = picture.plane.bounds();
    const QRectF visible = (viewport.to_data(screen) & bounds).translated(-bounds.topLeft());
    if (picture.pyramid.empty() || visible.isEmpty()) {
        return;
    }
    const QRect cells = visible.toAlignedRect() & picture.pyramid.front().rect();
    const QRectF on_screen = viewport.to_screen(QRectF(cells).translated(bounds.topLeft()));
    drawing.outline(on_screen.adjusted(-1, -1, 1, 1), theme().line);
    draw_pixels(drawing, picture, viewport, cells);
    if (viewport.zoom() >= grid_zoom) {
        draw_grid(drawing, on_screen, viewport.zoom());
        draw_values(drawing, picture, viewport, cells);
    }
}

void PictureLayer::draw_pixels(Drawing& drawing, const Picture& picture, const Viewport& viewport,
                               const QRectF& visible) {
    const double magnification = viewport.zoom() * drawing.scale();
    // The level that is at most twice too large, which interpolation reduces without skipping a pixel.
    const int depth = std::clamp(int(-std::log2(magnification) + 1e-9), 0, int(picture.pyramid.size()) - 1);
    const QImage& level = picture.pyramid[depth];
    const QRectF source(visible.topLeft() / (1 << depth), visible.size() / (1 << depth));
    const bool smooth = magnification < 2 && std::abs(magnification - 1) > 1e-9;

    const auto grown = [&](int by) { return source.toAlignedRect().adjusted(-by, -by, by, by) & level.rect(); };
    if (!texture_ || level_key_ != level.cacheKey() || texture_->smooth != smooth || !part_.contains(grown(1))) {
        level_key_ = level.cacheKey();
        part_ = grown(128);
        texture_ = make_texture(opaque_copy(level, part_), smooth);
    }
    QRectF target = viewport.to_screen(visible.translated(picture.plane.bounds().topLeft()));
    // From a whole device pixel, so that at 100% each element has exactly one.
    target.moveTopLeft(QPointF((target.topLeft() * drawing.scale()).toPoint()) / drawing.scale());
    drawing.image(target, texture_, source.translated(-part_.topLeft()));
}

} // namespace lw::image
