#include "engine/live/picture/painting.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lw::picture {
namespace {

constexpr float nowhere = std::numeric_limits<float>::max();

int column_within(float x, std::span<Colour> row) {
    return int(std::clamp(x, 0.0f, float(row.size())));
}

void cover(int begin, int end, Colour colour, float opacity, std::span<Colour> row) {
    if (opacity >= 1) {
        std::fill(row.begin() + begin, row.begin() + std::max(begin, end), colour);
        return;
    }
    for (int x = begin; x < end; ++x) {
        row[x] = mix(row[x], colour, opacity);
    }
}

/// One row of pixels of a wall: each brick has its own brightness, and the joints are darker.
class BrickRow {
public:
    BrickRow(Point brick, float y) : width_(brick.x) {
        // Bricks of a pixel or two would only alias.
        strength_ = std::clamp(brick.y / 2 - 1, 0.0f, 1.0f);
        if (strength_ > 0) {
            course_ = int(y / brick.y);
            joint_ = std::max(1.0f, 0.14f * brick.y);
            bed_ = std::clamp(joint_ - (y - float(course_) * brick.y), 0.0f, 1.0f);
        }
    }

    bool is_plain() const { return strength_ == 0; }

    /// Brick by brick: first the columns that its joint crosses, then the rest in one shade.
    void render(int begin, int end, Colour colour, float opacity, std::span<Colour> row) const {
        const float shift = 0.5f * float(course_ & 1);
        for (int x = begin, brick = int(float(begin) / width_ + shift); x < end; ++brick) {
            const float start = (float(brick) - shift) * width_;
            const int next = std::min(end, int(std::ceil(start + width_)));
            const float own = 1 + strength_ * 0.13f * (scatter(brick, course_) - 0.4f);
            const auto shade = [&](float mortar) {
                return colour * (own - strength_ * 0.15f * std::max(bed_, mortar));
            };
            for (; x < next && float(x) < start + joint_; ++x) {
                row[x] = mix(row[x], shade(std::min(start + joint_ - float(x), 1.0f)), opacity);
            }
            cover(x, next, shade(0), opacity, row);
            x = std::max(x, next);
        }
    }

private:
    float width_;
    float strength_;
    int course_ = 0;
    float joint_ = 0;
    float bed_ = 0;
};

} // namespace

Paint Paint::faint(float amount) const {
    Paint paint = *this;
    paint.opacity = amount;
    return paint;
}

Paint Paint::masonry(float width, float height) const {
    Paint paint = *this;
    paint.brick = {width, height};
    return paint;
}

void Painting::add(Figure figure, Rows rows) {
    if (rows.top >= rows.bottom) {
        return;
    }
    figure.paint.brick = {figure.paint.brick.x * scale_.x, figure.paint.brick.y * scale_.y};
    figures_.push_back(figure);
    rows_.push_back(rows);
}

void Painting::quad(Point a, Point b, Point c, Point d, const Paint& paint) {
    const auto [top, bottom] = std::minmax({a.y, b.y, c.y, d.y});
    add({Outline::Quad, {to_pixels(a), to_pixels(b), to_pixels(c), to_pixels(d)}, paint},
        {top * scale_.y, bottom * scale_.y});
}

void Painting::box(float left, float top, float width, float height, const Paint& paint) {
    quad({left, top}, {left + width, top}, {left + width, top + height}, {left, top + height}, paint);
}

void Painting::line(Point from, Point to, float width, const Paint& paint) {
    const float half = width / 2 / std::hypot(to.x - from.x, to.y - from.y);
    const Point side{(from.y - to.y) * half, (to.x - from.x) * half};
    quad({from.x + side.x, from.y + side.y}, {to.x + side.x, to.y + side.y}, {to.x - side.x, to.y - side.y},
         {from.x - side.x, from.y - side.y}, paint);
}

void Painting::add_round(Outline outline, Point centre, Point radii, bool whole, const Paint& paint) {
    add({outline, {to_pixels(centre), Point{radii.x * scale_.x, radii.y * scale_.y}}, paint},
        {(centre.y - radii.y) * scale_.y, (centre.y + (whole ? radii.y : 0)) * scale_.y});
}

void Painting::ellipse(Point centre, float across, float down, const Paint& paint) {
    add_round(Outline::Ellipse, centre, {across, down}, true, paint);
}

void Painting::dome(Point base, float across, float up, const Paint& paint) {
    add_round(Outline::Ellipse, base, {across, up}, false, paint);
}

void Painting::glow(Point centre, float radius, const Paint& paint) {
    add_round(Outline::Glow, centre, {radius, radius}, true, paint);
}

/// Where a horizontal line enters and leaves the figure.
std::pair<float, float> Painting::crossing(const Figure& figure, float y) {
    if (figure.outline != Outline::Quad) {
        const Point centre = figure.points[0];
        const Point radii = figure.points[1];
        const float height = (y - centre.y) / radii.y;
        const float half = radii.x * std::sqrt(std::max(0.0f, 1 - height * height));
        return {centre.x - half, centre.x + half};
    }
    std::pair span{nowhere, -nowhere};
    for (size_t corner = 0; corner < 4; ++corner) {
        const Point from = figure.points[corner];
        const Point to = figure.points[(corner + 1) % 4];
        if ((from.y <= y) != (to.y <= y)) {
            const float x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            span = {std::min(span.first, x), std::max(span.second, x)};
        }
    }
    return span;
}

void Painting::render_glow(const Figure& figure, float y, std::span<Colour> row) {
    const Point centre = figure.points[0];
    const Point radii = figure.points[1];
    const auto [left, right] = crossing(figure, y + 0.5f);
    const float down = (y + 0.5f - centre.y) / radii.y;
    const float per_column = 1 / radii.x;
    for (int x = column_within(left, row), end = column_within(right + 1, row); x < end; ++x) {
        const float across = (float(x) + 0.5f - centre.x) * per_column;
        const float inside = std::max(0.0f, 1 - across * across - down * down);
        row[x] = mix(row[x], figure.paint.top, figure.paint.opacity * (inside * inside) * (inside * inside));
    }
}

/// Coverage is exact across, and sampled on four lines down.
void Painting::render_solid(const Figure& figure, Rows rows, float y, std::span<Colour> row) {
    const float top = std::max(y, rows.top);
    const float height = std::min(y + 1, rows.bottom) - top;
    std::array<std::pair<float, float>, 4> lines;
    std::pair any{nowhere, -nowhere};
    std::pair all{-nowhere, nowhere};
    const auto& [a, b, c, d] = figure.points;
    const bool is_upright =
        figure.outline == Outline::Quad && a.x == d.x && b.x == c.x && a.y == b.y && c.y == d.y && a.x < b.x;
    for (size_t index = 0; index < lines.size(); ++index) {
        const auto [left, right] = lines[index] =
            is_upright ? std::pair(a.x, b.x) : crossing(figure, top + height * (float(index) + 0.5f) / 4);
        any = {std::min(any.first, left), std::max(any.second, right)};
        all = {std::max(all.first, left), std::min(all.second, right)};
    }

    const Paint& paint = figure.paint;
    const Colour colour = mix(paint.top, paint.bottom, (top + height / 2 - rows.top) / (rows.bottom - rows.top));
    const float opacity = paint.opacity * height;
    const BrickRow bricks(paint.brick, y);
    const auto render_edge = [&](int begin, int end) {
        for (int x = begin; x < end; ++x) {
            float coverage = 0;
            for (const auto& [left, right] : lines) {
                coverage += std::max(0.0f, std::min(right, float(x + 1)) - std::max(left, float(x))) / 4;
            }
            row[x] = mix(row[x], colour, opacity * coverage);
        }
    };
    const int end = column_within(any.second + 1, row);
    const int inner_begin = std::min(end, column_within(all.first + 1, row));
    const int inner_end = std::max(inner_begin, column_within(all.second, row));
    render_edge(column_within(any.first, row), inner_begin);
    render_edge(inner_end, end);
    if (bricks.is_plain()) {
        cover(inner_begin, inner_end, colour, opacity, row);
    } else {
        bricks.render(inner_begin, inner_end, colour, opacity, row);
    }
}

void Painting::render_row(float y, std::span<Colour> row) const {
    for (size_t index = 0; index < rows_.size(); ++index) {
        const Rows rows = rows_[index];
        if (rows.bottom <= y || rows.top >= y + 1) {
            continue;
        }
        if (figures_[index].outline == Outline::Glow) {
            render_glow(figures_[index], y, row);
        } else {
            render_solid(figures_[index], rows, y, row);
        }
    }
}

} // namespace lw::picture
