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
    Palette(const Levels& levels, Type type) : centre_(centre_of(levels)) {
        below_ = half / (centre_ / 2 - levels.low / 2);
        above_ = half / (levels.high / 2 - centre_ / 2);
        for (size_t index = 0; index < colours_.size(); ++index) {
            colours_[index] = levels.colour_at(double(index) / (2 * half));
        }
        if (type.bytes() <= 2) {
            const int lowest = int(Scalar::lowest(type).payload);
            by_value_.resize(1 << 16);
            for (int value = lowest; value < lowest + (1 << 8 * type.bytes()); ++value) {
                by_value_[uint16_t(value)] = (*this)(double(value));
            }
        }
    }

    template <typename T>
    QRgb operator()(T finite) const {
        if constexpr (sizeof(T) <= 2) {
            return by_value_[uint16_t(finite)];
        }
        const double distance = double(finite) / 2 - centre_ / 2;
        // No branch on the sign, which in noise would be mispredicted half of the time.
        const double index = distance * std::array{above_, below_}[distance < 0] + (half + 0.5);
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
    /// For narrow integers.
    std::vector<QRgb> by_value_;
};

QImage colour_plane(const Plane& plane, const Levels& levels, const std::stop_token& stop) {
    QImage level = make_level(plane.width(), plane.height());
    const Palette palette(levels, plane.array->type());
    for (int64_t row = 0; row < plane.height(); ++row) {
        throw_if_stopped(stop);
        QRgb* line = line_of(level, row);
        std::fill_n(line, plane.width(), unmarked);
        for (int channel = 0; channel < plane.channels(); ++channel) {
            const QRgb mask = plane.channels() == 1 ? 0xFFFFFF : 0xFF0000 >> 8 * channel;
            plane.visit_row(0, plane.width(), row, channel,
                            [&palette, line, mask]<typename T>(int64_t column, T value) {
                                if (std::is_integral_v<T> || (std::isfinite(value) && line[column] >= unmarked)) {
                                    line[column] |= palette(value) & mask;
                                } else if (!std::isfinite(value)) {
                                    line[column] = marked_pixel(double(value));
                                }
                            });
        }
    }
    return level;
}

/// Averages light, not codes, so thin bright lines keep their weight. A square is close enough to the screen's curve.
QRgb blend_four(const std::array<QRgb, 4>& pixels) {
    // Looked up, since millions are taken.
    static const std::vector<uint8_t> roots = [] {
        std::vector<uint8_t> table(255 * 255 + 1);
        for (size_t square = 0; square < table.size(); ++square) {
            table[square] = uint8_t(std::lround(std::sqrt(square)));
        }
        return table;
    }();
    const auto part = [&](int shift) -> QRgb {
        const auto square = [&](int index) { return (pixels[index] >> shift & 255) * (pixels[index] >> shift & 255); };
        return roots[(square(0) + square(1) + square(2) + square(3)) / 4] << shift;
    };
    return unmarked | part(16) | part(8) | part(0);
}

/// Orange and blue would blend to grey, so the strongest pixel gives the hue, and most of the brightness.
QRgb blend_signed(const std::array<QRgb, 4>& pixels) {
    uint64_t strongest = 0;
    int sum = 0;
    for (const QRgb pixel : pixels) {
        const int strength = std::max(qRed(pixel), qBlue(pixel));
        // Of two that are both off the scale, the positive one wins: peaks are what detectors look for.
        strongest = std::max(strongest, uint64_t(strength) << 40 | uint64_t(qBlue(pixel)) << 32 | pixel);
        sum += strength;
    }
    const auto hue = QRgb(strongest);
    const auto scale = QRgb(176 + 20 * float(sum) / float(strongest >> 40));
    return unmarked | ((hue & 0xFF00FF) * scale >> 8 & 0xFF00FF) | ((hue & 0xFF00) * scale >> 8 & 0xFF00);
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
    Envelope envelope;
    plane.visit_row(begin, end, 0, 0, [&](int64_t, auto value) { envelope.add(double(value)); });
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
