#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace lw::picture {

/// Red, green and blue from 0 to 1. The fourth lane only fills the register.
using Colour = float __attribute__((vector_size(16)));

constexpr Colour rgb(uint32_t hex) {
    return Colour{float(hex >> 16 & 255) / 255, float(hex >> 8 & 255) / 255, float(hex & 255) / 255, 0};
}

inline Colour mix(Colour from, Colour to, float amount) {
    return from + (to - from) * amount;
}

/// From 0 to 1, and always the same for the same arguments.
inline float scatter(int a, int b = 0) {
    uint32_t bits = uint32_t(a) * 0x9E3779B1U ^ (uint32_t(b) + 0x7F4A7C15U) * 0x85EBCA77U;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    return float((bits ^ bits >> 13) >> 8) * 0x1p-24f;
}

struct Point {
    float x = 0;
    float y = 0;
};

struct Paint {
    Paint(Colour flat) : top(flat), bottom(flat) {}
    Paint(Colour from, Colour to) : top(from), bottom(to) {}

    Paint faint(float amount) const;
    Paint masonry(float width, float height) const;

    Colour top;
    Colour bottom;
    float opacity = 1;
    /// The size of a brick, if it has any.
    Point brick;
};

/// Flat shapes, later ones in front, that can be rendered one row at a time at any resolution.
class Painting {
public:
    /// A point (x, y) falls on the pixel (centre + x * scale.x, y * scale.y).
    Painting(float centre, Point scale) : centre_(centre), scale_(scale) {}

    void box(float left, float top, float width, float height, const Paint& paint);
    /// Convex.
    void quad(Point a, Point b, Point c, Point d, const Paint& paint);
    void triangle(Point a, Point b, Point c, const Paint& paint) { quad(a, b, c, c, paint); }
    void line(Point from, Point to, float width, const Paint& paint);
    void ellipse(Point centre, float across, float down, const Paint& paint);
    void disc(Point centre, float radius, const Paint& paint) { ellipse(centre, radius, radius, paint); }
    /// The upper half of an ellipse.
    void dome(Point base, float across, float up, const Paint& paint);
    /// A disc that fades to nothing at its rim.
    void glow(Point centre, float radius, const Paint& paint);

    /// Paints over `row` what lies between `y` and `y + 1`, in pixels.
    void render_row(float y, std::span<Colour> row) const;

private:
    enum class Outline : uint8_t { Quad, Ellipse, Glow };
    struct Rows {
        float top = 0;
        float bottom = 0;
    };
    struct Figure {
        Outline outline;
        /// The corners of a quad, or the centre and the radii.
        std::array<Point, 4> points;
        Paint paint;
    };

    Point to_pixels(Point point) const { return {centre_ + point.x * scale_.x, point.y * scale_.y}; }
    void add_round(Outline outline, Point centre, Point radii, bool whole, const Paint& paint);
    void add(Figure figure, Rows rows);
    static std::pair<float, float> crossing(const Figure& figure, float y);
    static void render_glow(const Figure& figure, float y, std::span<Colour> row);
    static void render_solid(const Figure& figure, Rows rows, float y, std::span<Colour> row);

    float centre_;
    Point scale_;
    std::vector<Figure> figures_;
    /// Apart from the figures, since each row scans them all.
    std::vector<Rows> rows_;
};

} // namespace lw::picture
