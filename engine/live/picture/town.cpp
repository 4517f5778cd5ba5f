#include "engine/live/picture/town.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lw::picture {
namespace {

constexpr float scene_height = 1000;
constexpr float street = 712;
constexpr float waterline = 812;
constexpr float turn = 2 * std::numbers::pi_v<float>;

constexpr Colour night = rgb(0x191A38);
constexpr Colour lamplight = rgb(0xFFD582);
constexpr Colour ivory = rgb(0xFBF0DC);
constexpr Colour slate = rgb(0x353A63);
constexpr Colour scarlet = rgb(0xD9433B);

Point around(Point centre, float radius, float turns) {
    return {centre.x + radius * std::sin(turns * turn), centre.y - radius * std::cos(turns * turn)};
}

/// Calls `place` with the number and position of each thing in a row that reaches past both sides of the picture.
template <typename Place>
void in_a_row(float reach, float spacing, Place place) {
    const int last = int(reach / spacing) + 2;
    for (int index = -last; index <= last; ++index) {
        place(index, float(index) * spacing);
    }
}

void paint_sky(Painting& scene, float reach) {
    constexpr std::array bands{rgb(0x111A45), rgb(0x2B3577), rgb(0x6B4C96), rgb(0xD8707F), rgb(0xFFB877)};
    constexpr float band = 135;
    for (size_t index = 0; index < bands.size(); ++index) {
        // Each overlaps the next, so that no seam shows.
        scene.box(-reach, float(index) * band, 2 * reach, index + 1 < bands.size() ? band + 4 : 300,
                  {bands[index], bands[std::min(index + 1, bands.size() - 1)]});
    }
    in_a_row(reach, 6, [&](int star, float x) {
        const float height = scatter(star, 1);
        const float size = scatter(star, 2);
        scene.disc({x, 300 * height * std::sqrt(height)}, 0.6f + 1.3f * size * size * size,
                   Paint(ivory).faint(0.95f * (1 - height)));
    });

    constexpr Point moon{95, 235};
    scene.glow(moon, 330, Paint(rgb(0xFFC9A8)).faint(0.42f));
    scene.disc(moon, 112, {rgb(0xFFFBEA), rgb(0xFFDDB0)});
    for (int crater = 0; crater < 11; ++crater) {
        scene.disc(around(moon, 27 * std::sqrt(float(crater) + 0.4f), 0.382f * float(crater)),
                   5 + 13 * scatter(crater, 3) * scatter(crater, 4), Paint(rgb(0xC99A8E)).faint(0.2f));
    }
    in_a_row(reach, 290, [&](int cloud, float x) {
        const float y = 215 + 150 * scatter(cloud, 7);
        const Paint paint = Paint(rgb(0xB877A6), rgb(0xFFB59E)).faint(0.55f);
        scene.ellipse({x - 40, y}, 135, 6.5f, paint);
        scene.ellipse({x + 15, y + 14}, 85, 4, paint);
    });
}

void paint_mountains(Painting& scene, float reach) {
    in_a_row(reach, 270, [&](int index, float x) {
        const Point peak{x + 110 * scatter(index, 11), 365 + 85 * scatter(index, 12)};
        const float spread = 1.25f * (street - peak.y);
        const Point left{peak.x - spread, street};
        const Point ridge{peak.x + 0.22f * spread, street};
        scene.triangle(peak, {peak.x + spread, street}, left, {rgb(0x9A639B), rgb(0xE9938A)});
        scene.triangle(peak, ridge, left, {rgb(0x5F4A8C), rgb(0xB8739A)});
    });
}

void paint_far_town(Painting& scene, float reach) {
    in_a_row(reach, 52, [&](int index, float x) {
        const float top = 480 + 90 * scatter(index, 21);
        const Colour wall = mix(rgb(0x3F3A73), rgb(0x58478A), scatter(index, 22));
        scene.box(x, top, 53, street - top, {wall, rgb(0x6A4F8C)});
        if (const float kind = scatter(index, 23); kind < 0.4f) {
            scene.triangle({x, top + 1}, {x + 26, top - 20 - 130 * kind}, {x + 53, top + 1}, wall);
        } else if (kind < 0.6f) {
            scene.dome({x + 26, top + 1}, 22, 26, wall);
            scene.box(x + 25, top - 42, 2, 20, wall);
        }
        for (int window = 0; window < 20; ++window) {
            const int storey = window / 4;
            if (scatter(index, 30 + window) < 0.35f) {
                scene.box(x + 7 + 11 * float(window % 4), top + 10 + 16 * float(storey), 5, 8,
                          Paint(lamplight).faint(0.75f));
            }
        }
    });
}

/// Its spokes give an edge in every direction.
void paint_wheel(Painting& scene, Point hub) {
    constexpr float radius = 158;
    constexpr int spokes = 32;
    constexpr std::array cabins{scarlet, rgb(0xF7C548), rgb(0x38B8A6), rgb(0x5AA7F0)};
    const Paint steel(rgb(0xF6E3DA));
    for (int spoke = 0; spoke < spokes; ++spoke) {
        const float angle = float(spoke) / spokes;
        scene.line(hub, around(hub, radius, angle), 1.3f, steel);
        for (const float ring : {0.45f * radius, 0.88f * radius, radius}) {
            scene.line(around(hub, ring, angle), around(hub, ring, angle + 1.0f / spokes), ring / 60, steel);
        }
    }
    for (int cabin = 0; cabin < spokes / 2; ++cabin) {
        const Point pin = around(hub, radius, 2.0f * float(cabin) / spokes);
        scene.dome({pin.x, pin.y + 9}, 11, 8, cabins[cabin % 4]);
        scene.box(pin.x - 9, pin.y + 9, 18, 7, lamplight);
        scene.box(pin.x - 11, pin.y + 16, 22, 8, cabins[cabin % 4]);
    }
    scene.line(hub, {hub.x - 90, street}, 6, steel);
    scene.line(hub, {hub.x + 90, street}, 6, steel);
    scene.disc(hub, 13, steel);
    scene.disc(hub, 7, scarlet);
}

enum class Roof : uint8_t { Gable, Steps, Dome, Mansard, Spire };

struct House {
    float width;
    float height;
    uint32_t wall;
    Roof roof;
};

/// The street from left to right. It repeats in a very wide picture.
constexpr std::array<House, 12> houses{{{104, 196, 0x3E9C9A, Roof::Steps},
                                        {124, 146, 0xF0DDBE, Roof::Mansard},
                                        {100, 146, 0xD95F4A, Roof::Gable},
                                        {128, 146, 0xF2B84B, Roof::Mansard},
                                        {104, 244, 0x5587C9, Roof::Steps},
                                        {122, 196, 0xF4E6D0, Roof::Gable},
                                        {96, 386, 0xC9734F, Roof::Spire},
                                        {126, 146, 0x6FAE7C, Roof::Gable},
                                        {104, 196, 0xEE9C9C, Roof::Steps},
                                        {128, 244, 0xF0D5A0, Roof::Dome},
                                        {100, 146, 0xB8433F, Roof::Gable},
                                        {124, 196, 0x7FB6D6, Roof::Mansard}}};

void paint_window(Painting& scene, float middle, float top, bool arched, float chance) {
    const Paint glass = chance < 0.45f ? Paint(rgb(0xFFF3C4), rgb(0xFFB44F)) : Paint(rgb(0x1B2148), rgb(0x3C4679));
    if (arched) {
        scene.dome({middle, top + 8}, 10, 10, ivory);
    }
    const float shoulder = arched ? 7 : 0;
    scene.box(middle - 10, top + shoulder, 20, 31 - shoulder, ivory);
    if (arched) {
        scene.dome({middle, top + 9.5f}, 8, 9, glass.top);
    }
    scene.box(middle - 8, top + 2 + shoulder, 16, 27 - shoulder, glass);
    scene.box(middle - 0.6f, top + 1, 1.2f, 29, ivory);
    scene.box(middle - 8, top + 12, 16, 1.2f, ivory);
    scene.box(middle - 12, top + 31, 24, 2.5f, Paint(night).faint(0.45f));
}

void paint_clock(Painting& scene, Point centre) {
    scene.disc(centre, 35, slate);
    scene.disc(centre, 31, {rgb(0xFFFBEA), rgb(0xFFE2A6)});
    for (int hour = 0; hour < 12; ++hour) {
        scene.line(around(centre, 23, float(hour) / 12), around(centre, 28, float(hour) / 12), 2, night);
    }
    scene.line(centre, around(centre, 16, 0.68f), 3.2f, night);
    scene.line(centre, around(centre, 24, 0.16f), 2.2f, night);
    scene.disc(centre, 3, night);
}

void paint_roof(Painting& scene, const House& house, float left, const Paint& wall) {
    const float top = street - house.height;
    const float right = left + house.width;
    const float middle = left + house.width / 2;
    const Paint tiles = Paint(rgb(0x474C7E), rgb(0x24264A)).masonry(7, 5);
    const Paint copper(rgb(0x7FD6BC), rgb(0x23776F));
    switch (house.roof) {
    case Roof::Gable:
        scene.box(right - 30, top - 52, 12, 45, Paint(rgb(0x8E4439)).masonry(6, 3));
        scene.triangle({left - 5, top}, {middle, top - 62}, {right + 5, top}, tiles);
        scene.disc({middle, top - 23}, 9, ivory);
        scene.disc({middle, top - 23}, 6.5f, lamplight);
        break;
    case Roof::Steps:
        for (int step = 1; step <= 4; ++step) {
            const float inset = 10.5f * float(step);
            const float rise = 15 * float(step);
            scene.box(left + inset, top - rise, house.width - 2 * inset, 17, Paint(wall.top).masonry(10, 4.5f));
            for (const float x : {left + inset - 2, right - inset - 11}) {
                scene.box(x, top - rise - 2, 13, 3, ivory);
            }
        }
        paint_window(scene, middle, top - 38, true, 0);
        break;
    case Roof::Dome:
        scene.box(middle - 7, top - 92, 14, 26, ivory);
        scene.triangle({middle - 10, top - 92}, {middle, top - 122}, {middle + 10, top - 92}, copper);
        scene.dome({middle, top}, house.width / 2 - 6, 72, copper.masonry(9, 6));
        break;
    case Roof::Mansard:
        scene.quad({left - 3, top}, {left + 16, top - 44}, {right - 16, top - 44}, {right + 3, top}, tiles);
        paint_window(scene, middle - 22, top - 35, true, 1);
        paint_window(scene, middle + 22, top - 35, true, 0);
        break;
    case Roof::Spire:
        scene.box(middle - 1, top - 178, 2, 45, ivory);
        scene.triangle({middle + 1, top - 178}, {middle + 30, top - 170}, {middle + 1, top - 162}, scarlet);
        scene.triangle({left - 6, top}, {middle, top - 145}, {right + 6, top}, copper.masonry(8, 6));
        scene.triangle({left - 6, top}, {middle, top - 145}, {middle - 12, top}, Paint(night).faint(0.3f));
        paint_clock(scene, {middle, top + 52});
        break;
    }
    scene.box(left - 3, top - 1, house.width + 6, 4.5f, ivory);
    scene.box(left, top + 3.5f, house.width, 4, Paint(night).faint(0.3f));
}

void paint_shop(Painting& scene, float left, float width, Colour stripe) {
    scene.box(left + 10, street - 36, width - 20, 36, {rgb(0xFFB44F), rgb(0xFFF3C4)});
    const float step = (width - 12) / 11;
    for (int index = 0; index < 11; ++index) {
        const float x = left + 6 + step * float(index);
        const Colour cloth = index % 2 ? ivory : stripe;
        scene.disc({x + step / 2, street - 35}, step / 2, cloth);
        scene.box(x, street - 48, step, 13, {cloth * 0.8f, cloth});
    }
}

void paint_house(Painting& scene, const House& house, float left, int number) {
    const float top = street - house.height;
    const float middle = left + house.width / 2;
    const Paint wall = Paint(rgb(house.wall), mix(rgb(house.wall), rgb(0x4A3566), 0.38f)).masonry(10, 4.5f);
    scene.box(left, top, house.width + 0.5f, house.height, wall);
    scene.box(left, top, 4, house.height, Paint(night).faint(0.3f));

    const bool tower = house.roof == Roof::Spire;
    const int columns = house.width > 110 ? 3 : 2;
    const int storeys = int((house.height - (tower ? 140 : 46)) / 48);
    for (int storey = 0; storey < storeys; ++storey) {
        for (int column = 0; column < columns; ++column) {
            paint_window(scene, middle + 36 * (float(column) - float(columns - 1) / 2),
                         street - 88 - 47 * float(storey), tower || house.roof == Roof::Dome,
                         scatter(number, 8 * storey + column));
        }
    }
    if (columns == 3) {
        paint_shop(scene, left, house.width, number % 3 ? scarlet : rgb(0x1F7A78));
    } else {
        scene.dome({middle, street - 31}, 13, 13, night);
        scene.box(middle - 13, street - 32, 26, 32, night);
    }
    paint_roof(scene, house, left, wall);
}

void paint_street(Painting& scene, float reach) {
    float length = 0;
    for (const House& house : houses) {
        length += house.width;
    }
    in_a_row(reach, length, [&](int repeat, float start) {
        float left = start - length / 2 - 62;
        for (int index = 0; index < std::ssize(houses); ++index) {
            if (std::abs(left) < reach + 150) {
                paint_house(scene, houses[index], left, 12 * repeat + index);
            }
            left += houses[index].width;
        }
    });
}

void paint_quay(Painting& scene, float reach) {
    constexpr float span = 166;
    scene.box(-reach, street, 2 * reach, 110, Paint(rgb(0xC4A596), rgb(0x6F5C7C)).masonry(22, 10));
    in_a_row(reach, span, [&](int, float x) {
        const Point base{x, waterline + 1};
        scene.dome(base, 72, 80, {rgb(0xEBD5BD), rgb(0x9C8593)});
        for (int joint = -8; joint <= 8; ++joint) {
            const Point outer = around({}, 1, float(joint) / 35);
            scene.line(base, {x + 72 * outer.x, base.y + 80 * outer.y}, 1, Paint(night).faint(0.35f));
        }
        scene.dome(base, 60, 68, {rgb(0x0D0F26), rgb(0x2A2852)});
    });
    scene.box(-reach, waterline - 7, 2 * reach, 8, Paint(rgb(0x12303A)).faint(0.55f));
    in_a_row(reach, 8, [&](int, float x) { scene.box(x, street - 16, 1.6f, 16, night); });
    scene.box(-reach, street - 18, 2 * reach, 2.5f, night);
    scene.box(-reach, street - 1, 2 * reach, 8, ivory * 0.95f);
    scene.box(-reach, street + 7, 2 * reach, 4, Paint(night).faint(0.35f));
    in_a_row(reach, span, [&](int, float x) {
        const Point lamp{x + span / 2, street - 58};
        scene.glow(lamp, 48, Paint(lamplight).faint(0.6f));
        scene.box(lamp.x - 1.5f, lamp.y, 3, 57, night);
        scene.disc(lamp, 6.5f, rgb(0xFFFFFF));
        scene.triangle({lamp.x - 9, lamp.y - 4}, {lamp.x, lamp.y - 12}, {lamp.x + 9, lamp.y - 4}, night);
    });
}

void paint_boat(Painting& scene, Point keel, float size, Colour jib) {
    const auto at = [&](float x, float y) { return Point{keel.x + size * x, keel.y + size * y}; };
    for (int ripple = 0; ripple < 7; ++ripple) {
        const auto depth = float(ripple);
        scene.ellipse(at(16 * scatter(ripple, 41) - 8, 2 + 5 * depth), size * (52 - 6 * depth), size * 1.6f,
                      Paint(ripple < 3 ? night : ivory).faint(0.6f - 0.05f * depth));
    }
    scene.line(at(0, -14), at(0, -150), 2.5f * size, night);
    scene.triangle(at(-4, -144), at(-4, -25), at(-60, -25), {rgb(0xFFFFFF), rgb(0xF2D3C2)});
    scene.triangle(at(4, -128), at(56, -23), at(4, -27), {jib, jib * 0.8f});
    scene.quad(at(-64, -17), at(70, -17), at(46, 0), at(-52, 0), rgb(0x14152E));
    scene.quad(at(-65, -19), at(73, -19), at(67, -14.5f), at(-62, -14.5f), ivory);
}

Point scale_for(int64_t width, int64_t height) {
    const float aspect = std::clamp(float(width) / float(height), 0.5f, 6.0f);
    return {float(width) / (aspect * scene_height), float(height) / scene_height};
}

} // namespace

Town::Town(int64_t width, int64_t height)
    : scale_(scale_for(width, height)), land_(float(width) / 2, scale_), afloat_(float(width) / 2, scale_) {
    const float reach = float(width) / 2 / scale_.x + 1;
    paint_sky(land_, reach);
    paint_mountains(land_, reach);
    paint_far_town(land_, reach);
    paint_wheel(land_, {-425, 385});
    paint_street(land_, reach);
    paint_quay(land_, reach);
    paint_boat(afloat_, {270, 935}, 1.05f, scarlet);
    paint_boat(afloat_, {-335, 880}, 0.6f, rgb(0xF7C548));
}

void Town::render_row(int64_t y, std::span<Colour> row, std::span<Colour> scratch) const {
    if (float(y) + 0.5f < waterline * scale_.y) {
        std::ranges::fill(row, night);
        land_.render_row(float(y), row);
    } else {
        render_water(float(y), row, scratch);
    }
    afloat_.render_row(float(y), row);
}

/// The land upside down, foreshortened, and pushed from side to side by ripples that grow as they come nearer.
void Town::render_water(float y, std::span<Colour> row, std::span<Colour> scratch) const {
    const float depth = std::max(0.0f, (y + 0.5f) / scale_.y - waterline);
    const float nearness = depth / (scene_height - waterline);
    const float phase = 46 * std::log(1 + depth / 30);
    std::ranges::fill(scratch, night);
    land_.render_row(std::max(0.0f, (waterline - depth * (1.2f + 1.1f * nearness)) * scale_.y - 1), scratch);

    const Colour water = mix(rgb(0x27305F), rgb(0x101B45), nearness);
    const float sway = (1.5f + 9 * nearness) * scale_.x;
    const int last = int(row.size()) - 1;
    // The ripples change slowly across, so they are computed every few pixels and joined by straight lines.
    const int stride = std::max(1, int(12 * scale_.x));
    const auto ripple_at = [&](int x) {
        const float across = float(x) / scale_.x / (1 + nearness);
        return 0.6f * std::sin(phase + 1.6f * std::sin(across / 41 + 0.31f * phase)) +
               0.4f * std::sin(1.7f * phase + across / 67);
    };
    float next = ripple_at(0);
    for (int start = 0; start <= last; start += stride) {
        float ripple = next;
        next = ripple_at(start + stride);
        const float slope = (next - ripple) / float(stride);
        for (int x = start; x <= std::min(last, start + stride - 1); ++x, ripple += slope) {
            const float source = std::clamp(float(x) + sway * ripple, 0.0f, float(last));
            const int left = int(source);
            const Colour mirrored = mix(scratch[left], scratch[std::min(left + 1, last)], source - float(left));
            row[x] = mix(mirrored, water, 0.42f + 0.2f * nearness + 0.13f * ripple);
        }
    }
}

} // namespace lw::picture
