#include "views/canvas/render/software_renderer.h"

#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace lw {
namespace {

/// Red, green, blue and alpha, from 0 to 255.
using Channels = float __attribute__((vector_size(16)));

Channels unpack(ImU32 colour) {
    return Channels{float(colour & 255), float(colour >> 8 & 255), float(colour >> 16 & 255), float(colour >> 24)};
}

class TextureSampler {
public:
    explicit TextureSampler(const Texture& texture)
        : pixels_(reinterpret_cast<const ImU32*>(texture.pixels.constBits())),
          stride_(texture.pixels.bytesPerLine() / 4), width_(texture.pixels.width()), height_(texture.pixels.height()),
          smooth_(texture.smooth) {}

    Channels at(float u, float v) const {
        if (!smooth_) {
            return texel(int(u * float(width_)), int(v * float(height_)));
        }
        // Half a texel more than is needed, so that truncation rounds down.
        const float x = u * float(width_) + 0.5f;
        const float y = v * float(height_) + 0.5f;
        const int right = int(x);
        const int below = int(y);
        const auto row = [&](int line) {
            const Channels left = texel(right - 1, line);
            return left + (texel(right, line) - left) * (x - float(right));
        };
        const Channels above = row(below - 1);
        return above + (row(below) - above) * (y - float(below));
    }

private:
    Channels texel(int x, int y) const {
        return unpack(pixels_[std::clamp(y, 0, height_ - 1) * stride_ + std::clamp(x, 0, width_ - 1)]);
    }

    const ImU32* pixels_;
    qsizetype stride_;
    int width_;
    int height_;
    bool smooth_;
};

QRgb blend(QRgb under, Channels over) {
    const Channels old{float(qRed(under)), float(qGreen(under)), float(qBlue(under)), 0};
    const Channels mixed = old + (over - old) * (over[3] / 255) + 0.5f;
    return qRgb(int(mixed[0]), int(mixed[1]), int(mixed[2]));
}

/// One side of a triangle. Integers make neighbours agree exactly on who owns a pixel.
class TriangleEdge {
public:
    static constexpr int64_t steps = 256;

    TriangleEdge(ImVec2 from, ImVec2 to)
        : x_(fixed(from.x)), y_(fixed(from.y)), dx_(fixed(to.x) - x_), dy_(fixed(to.y) - y_) {}

    /// Twice the area of the triangle with this point; positive on the inner side.
    int64_t weight(ImVec2 point) const { return weight(fixed(point.x), fixed(point.y)); }
    int64_t weight_of_pixel(int x, int y) const { return weight(x * steps + steps / 2, y * steps + steps / 2); }
    /// A pixel whose centre is on the edge belongs to top and left edges.
    int64_t least_weight() const { return dy_ < 0 || (dy_ == 0 && dx_ > 0) ? 0 : 1; }

private:
    static int64_t fixed(float value) { return std::llround(double(value) * steps); }
    int64_t weight(int64_t x, int64_t y) const { return dx_ * (y - y_) - dy_ * (x - x_); }

    int64_t x_, y_, dx_, dy_;
};

void fill_triangle(QImage& target, const QRect& clip, const TextureSampler& texture, ImDrawVert a, ImDrawVert b,
                   ImDrawVert c) {
    const int64_t area = TriangleEdge(a.pos, b.pos).weight(c.pos);
    if (area == 0) {
        return;
    }
    if (area < 0) {
        std::swap(b, c);
    }
    const std::array edges{TriangleEdge(b.pos, c.pos), TriangleEdge(c.pos, a.pos), TriangleEdge(a.pos, b.pos)};
    const auto [left, right] = std::minmax({a.pos.x, b.pos.x, c.pos.x});
    const auto [top, bottom] = std::minmax({a.pos.y, b.pos.y, c.pos.y});
    const QRect box = QRectF(QPointF(left, top), QPointF(right, bottom)).toAlignedRect() & clip;
    const float per_area = 1.0f / float(std::abs(area));
    const std::array tints{unpack(a.col) / 255, unpack(b.col) / 255, unpack(c.col) / 255};

    for (int y = box.top(); y <= box.bottom(); ++y) {
        auto* line = reinterpret_cast<QRgb*>(target.scanLine(y));
        for (int x = box.left(); x <= box.right(); ++x) {
            const int64_t to_a = edges[0].weight_of_pixel(x, y);
            const int64_t to_b = edges[1].weight_of_pixel(x, y);
            const int64_t to_c = edges[2].weight_of_pixel(x, y);
            if (to_a < edges[0].least_weight() || to_b < edges[1].least_weight() || to_c < edges[2].least_weight()) {
                continue;
            }
            const auto mix = [&](auto at_a, auto at_b, auto at_c) {
                return at_a + (at_b - at_a) * (float(to_b) * per_area) + (at_c - at_a) * (float(to_c) * per_area);
            };
            const Channels texel = texture.at(mix(a.uv.x, b.uv.x, c.uv.x), mix(a.uv.y, b.uv.y, c.uv.y));
            line[x] = blend(line[x], texel * mix(tints[0], tints[1], tints[2]));
        }
    }
}

} // namespace

QImage render_in_software(const CanvasFrame& frame) {
    QImage target(frame.size, QImage::Format_RGB32);
    target.fill(frame.background | 0xFF000000);
    for (const ImDrawList* list : frame.lists) {
        for (const ImDrawCmd& command : list->CmdBuffer) {
            const QRect clip = frame.clip(command);
            const TextureSampler texture(texture_of(command));
            const auto vertex = [&](unsigned index) {
                return list->VtxBuffer.Data[command.VtxOffset + list->IdxBuffer.Data[command.IdxOffset + index]];
            };
            for (unsigned index = 0; index < command.ElemCount; index += 3) {
                fill_triangle(target, clip, texture, vertex(index), vertex(index + 1), vertex(index + 2));
            }
        }
    }
    return target;
}

} // namespace lw
