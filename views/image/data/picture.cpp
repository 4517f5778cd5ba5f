#include "views/image/data/picture.h"

#include "engine/base/cancel.h"

#include <algorithm>
#include <climits>
#include <cstring>

namespace lw::image {
namespace {

/// In a pyramid, only marked pixels have an alpha below this.
constexpr QRgb unmarked = 0xFF000000;

QRgb marked_pixel(double not_finite) {
    return marks[mark_of(not_finite)].colour & ~unmarked;
}

QImage make_level(int64_t width, int64_t height) {
    QImage level =
        std::max(width, height) <= INT_MAX ? QImage(int(width), int(height), QImage::Format_ARGB32) : QImage();
    if (level.isNull()) {
        throw std::bad_alloc();
    }
    return level;
}

QRgb* line_of(QImage& level, int64_t row) {
    return reinterpret_cast<QRgb*>(level.scanLine(int(row)));
}

/// Levels::colour_at, looked up.
class Palette {
public:
    explicit Palette(const Levels& levels) : centre_(centre_of(levels)) {
        below_ = half / (centre_ / 2 - levels.low / 2);
        above_ = half / (levels.high / 2 - centre_ / 2);
        for (size_t index = 0; index < colours_.size(); ++index) {
            colours_[index] = levels.colour_at(double(index) / (2 * half));
        }
    }

    QRgb operator()(double finite) const {
        const double distance = finite / 2 - centre_ / 2;
        const double index = std::max(distance, 0.0) * above_ + std::min(distance, 0.0) * below_ + half + 0.5;
        return colours_[int(std::min(2.0 * half, std::max(0.0, index)))];
    }

private:
    static constexpr int half = 1020;

    static double centre_of(const Levels& levels) {
        return levels.diverging && levels.low < 0 && levels.high > 0 ? 0 : levels.low / 2 + levels.high / 2;
    }

    double centre_;
    double below_;
    double above_;
    std::array<QRgb, 2 * half + 1> colours_;
};

QImage colour_plane(const Plane& plane, const Levels& levels, const std::stop_token& stop) {
    QImage level = make_level(plane.width(), plane.height());
    const Palette palette(levels);
    std::vector<double> values(plane.width());
    for (int64_t row = 0; row < plane.height(); ++row) {
        throw_if_stopped(stop);
        QRgb* line = line_of(level, row);
        std::fill_n(line, values.size(), unmarked);
        for (int channel = 0; channel < plane.channels(); ++channel) {
            const QRgb mask = plane.channels() == 1 ? 0xFFFFFF : 0xFF0000 >> 8 * channel;
            plane.read(0, row, channel, values);
            for (size_t column = 0; column < values.size(); ++column) {
                if (!std::isfinite(values[column])) {
                    line[column] = marked_pixel(values[column]);
                } else if (line[column] >= unmarked) {
                    line[column] |= palette(values[column]) & mask;
                }
            }
        }
    }
    return level;
}

/// Averages light, not codes, so thin bright lines keep their weight. A square is close enough to the screen's curve.
QRgb blend_four(const std::array<QRgb, 4>& pixels) {
    const auto part = [&](int shift) {
        const auto square = [&](int index) {
            return int((pixels[index] >> shift & 255) * (pixels[index] >> shift & 255));
        };
        return int(std::sqrt(float(square(0) + square(1) + square(2) + square(3))) / 2 + 0.5f);
    };
    return qRgb(part(16), part(8), part(0));
}

/// Orange and blue would blend to grey, so the strongest pixel leads.
QRgb blend_signed(const std::array<QRgb, 4>& pixels) {
    const QRgb strongest = std::ranges::max(pixels, {}, [](QRgb pixel) { return std::max(qRed(pixel), qBlue(pixel)); });
    const QRgb mean = blend_four(pixels);
    return unmarked | (((strongest & 0xFEFEFE) + (mean & 0xFEFEFE)) / 2);
}

QImage halve(const QImage& level, bool diverging, const std::stop_token& stop) {
    const int last_column = level.width() - 1;
    QImage half = make_level(last_column / 2 + 1, (level.height() - 1) / 2 + 1);
    for (int row = 0; row < half.height(); ++row) {
        throw_if_stopped(stop);
        const auto* upper = reinterpret_cast<const QRgb*>(level.constScanLine(2 * row));
        const auto* lower =
            reinterpret_cast<const QRgb*>(level.constScanLine(std::min(2 * row + 1, level.height() - 1)));
        QRgb* line = line_of(half, row);
        for (int left = 0; left <= last_column; left += 2) {
            const int right = std::min(left + 1, last_column);
            const std::array pixels{upper[left], upper[right], lower[left], lower[right]};
            const QRgb least = std::min(std::min(pixels[0], pixels[1]), std::min(pixels[2], pixels[3]));
            line[left / 2] = least < unmarked ? least : diverging ? blend_signed(pixels) : blend_four(pixels);
        }
    }
    return half;
}

void build_pyramid(Picture& picture, const std::stop_token& stop) {
    picture.pyramid = {colour_plane(picture.plane, picture.levels, stop)};
    while (std::max(picture.pyramid.back().width(), picture.pyramid.back().height()) > 16) {
        picture.pyramid.push_back(halve(picture.pyramid.back(), picture.levels.diverging, stop));
    }
}

Envelope read_envelope(const Plane& plane, int64_t begin, int64_t end) {
    std::vector<double> values(end - begin);
    plane.read(begin, 0, 0, values);
    Envelope envelope;
    for (const double value : values) {
        envelope.add(value);
    }
    return envelope;
}

void build_runs(Picture& picture, const std::stop_token& stop) {
    const int64_t count = picture.plane.width();
    picture.run_length = 16 + count / 100'000;
    for (int64_t begin = 0; begin < count; begin += picture.run_length) {
        throw_if_stopped(stop);
        picture.runs.push_back(read_envelope(picture.plane, begin, std::min(count, begin + picture.run_length)));
    }
}

/// Most edits are to the schedule, and leave the values as they were.
bool has_same_values(const Plane& a, const Plane& b) {
    return a.slice == b.slice &&
           (a.array == b.array || (a.array->type() == b.array->type() && a.array->shape() == b.array->shape() &&
                                   std::memcmp(a.array->data(), b.array->data(), a.array->bytes()) == 0));
}

/// Everything but the pyramid, unless an earlier one suits these values. That one's levels are left in place.
Picture start_picture(const Wish& wish, const Pictures& previous, const std::stop_token& stop) {
    for (const auto& earlier : previous) {
        if (has_same_values(earlier->plane, wish.plane)) {
            Picture picture = *earlier;
            static_cast<Wish&>(picture) = wish;
            return picture;
        }
    }
    Picture picture{wish, survey(wish.plane, stop)};
    if (wish.plane.is_graph()) {
        build_runs(picture, stop);
    }
    return picture;
}

bool may_share_levels(const Wish& a, const Wish& b) {
    return a.plane.array->type() == b.plane.array->type() && a.choice.fit == LevelChoice::Fit::Data &&
           b.choice.fit == LevelChoice::Fit::Data;
}

} // namespace

void Envelope::add(double value) {
    add(std::isfinite(value) ? Envelope{value, value} : Envelope{.marks = 1U << mark_of(value)});
}

void Envelope::add(const Envelope& other) {
    *this = {std::min(min, other.min), std::max(max, other.max), marks | other.marks};
}

Envelope Picture::envelope(int64_t begin, int64_t end) const {
    if (end - begin < 2 * run_length) {
        return read_envelope(plane, begin, end);
    }
    Envelope all;
    for (int64_t run = begin / run_length; run <= (end - 1) / run_length; ++run) {
        all.add(runs[run]);
    }
    return all;
}

Pictures prepare(const std::vector<Wish>& wishes, const Pictures& previous, const std::stop_token& stop) {
    std::vector<Picture> started;
    std::vector<Levels> levels;
    for (const Wish& wish : wishes) {
        started.push_back(start_picture(wish, previous, stop));
        levels.push_back(fit_levels(wish.plane, started.back().statistics, wish.choice));
    }
    if (wishes.size() == 2 && may_share_levels(wishes[0], wishes[1])) {
        if (const std::optional<Levels> common = common_levels(levels[0], levels[1])) {
            levels = {*common, *common};
        }
    }
    Pictures pictures;
    for (size_t index = 0; index < started.size(); ++index) {
        Picture& picture = started[index];
        const bool is_coloured = !picture.pyramid.empty() && picture.levels == levels[index];
        picture.levels = levels[index];
        if (!is_coloured && !picture.plane.is_graph() && picture.plane.array->count() > 0) {
            build_pyramid(picture, stop);
        }
        pictures.push_back(std::make_shared<const Picture>(std::move(picture)));
    }
    return pictures;
}

} // namespace lw::image
