#include "views/image/data/levels.h"

#include "engine/base/cancel.h"

#include <algorithm>
#include <limits>

namespace lw::image {
namespace {

constexpr double largest = std::numeric_limits<double>::max();

/// Halved, so that it cannot overflow.
double half_span(double low, double high) {
    return high / 2 - low / 2;
}

std::vector<double> take_sample(const Plane& plane) {
    constexpr int64_t most = 20'000;
    const int64_t count = plane.width() * plane.height() * plane.channels();
    std::vector<double> sample;
    for (int64_t taken = 0; taken < std::min(count, most); ++taken) {
        // Steps of the golden ratio fall in with no pattern of the data.
        const auto index = count <= most ? taken : int64_t(std::fmod(double(taken) * 0.6180339887, 1) * double(count));
        const int64_t pixel = index / plane.channels();
        const double value =
            plane.at(pixel % plane.width(), pixel / plane.width(), int(index % plane.channels())).to_double();
        if (std::isfinite(value)) {
            sample.push_back(value);
        }
    }
    std::ranges::sort(sample);
    return sample;
}

/// A filter's slight undershoot does not make a picture signed.
bool is_signed_data(const Statistics& data) {
    const auto negative = std::ranges::lower_bound(data.sample, 0.0) - data.sample.begin();
    const bool rests_at_zero = !data.sample.empty() && std::abs(data.sample[data.sample.size() / 2]) < data.max / 1000;
    return data.min < 0 && data.max > 0 &&
           (rests_at_zero || -data.min > data.max / 2 || negative * 8 > std::ssize(data.sample));
}

Levels without_outliers(const Statistics& data) {
    if (data.sample.size() >= 1000) {
        const size_t skipped = data.sample.size() / 50;
        const Levels inner{data.sample[skipped], data.sample[data.sample.size() - 1 - skipped]};
        const double kept = half_span(inner.low, inner.high);
        if (kept > 0 && kept < half_span(data.min, data.max) / 2) {
            return inner;
        }
    }
    return {data.min, data.max};
}

/// Outwards to about two digits of the span, which keeps the legend short and steady as the data changes a little.
Levels rounded(Levels levels) {
    const double step = round_step(half_span(levels.low, levels.high) / 25);
    const double low = std::floor(levels.low / step + 1e-6) * step;
    const double high = std::ceil(levels.high / step - 1e-6) * step;
    return std::isfinite(low) && std::isfinite(high) && low < high ? Levels{low, high, levels.diverging} : levels;
}

Levels range_of(Type type, bool diverging) {
    if (type.is_float()) {
        return {diverging ? -1.0 : 0.0, 1, diverging};
    }
    return {Scalar::lowest(type).to_double(), Scalar::highest(type).to_double(), diverging};
}

} // namespace

double round_step(double least) {
    const double power = std::pow(10, std::floor(std::log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

Statistics survey(const Plane& plane, const std::stop_token& stop) {
    Statistics data;
    double min = largest;
    double max = -largest;
    for (int64_t row = 0; row < plane.height(); ++row) {
        throw_if_stopped(stop);
        const auto take = [&](int64_t column, auto element) {
            const auto value = double(element);
            // Nearly always true, and never for NaN.
            if (value >= min && value <= max) [[likely]] {
                return;
            }
            if (std::isfinite(value)) {
                min = std::min(min, value);
                max = std::max(max, value);
            } else if (Statistics::Marked& marked = data.marked[mark_of(value)]; marked.count++ == 0) {
                marked = {1, column, row};
            }
        };
        for (int channel = 0; channel < plane.channels(); ++channel) {
            plane.visit_row(0, plane.width(), row, channel, take);
        }
    }
    if (min <= max) {
        data.min = min;
        data.max = max;
    }
    data.sample = take_sample(plane);
    return data;
}

double Levels::position(double value) const {
    if (diverging && low < 0 && high > 0) {
        return std::clamp(0.5 + 0.5 * (value / (value < 0 ? -low : high)), 0.0, 1.0);
    }
    return std::clamp(half_span(low, value) / half_span(low, high), 0.0, 1.0);
}

QRgb Levels::colour_at(double position) const {
    const QRgb from = diverging ? 0x101217 : 0x000000;
    const QRgb to = !diverging ? 0xFFFFFF : position < 0.5 ? 0xFFA45C : 0x8CDBFF;
    // Signed data is mostly near zero, where a straight ramp would be too dark to read.
    const double amount = diverging ? std::pow(std::abs(2 * position - 1), 0.7) : position;
    const auto mix = [&](int (*part)(QRgb)) { return int(std::lround(part(from) + (part(to) - part(from)) * amount)); };
    return qRgb(mix(qRed), mix(qGreen), mix(qBlue));
}

Levels fit_levels(const Plane& plane, const Statistics& statistics, const LevelChoice& choice) {
    using Fit = LevelChoice::Fit;
    const Type type = plane.array->type();
    const bool diverging =
        plane.channels() == 1 && !plane.is_graph() && choice.diverging.value_or(is_signed_data(statistics));
    if (choice.fit == Fit::Manual) {
        return {choice.low, choice.high, diverging};
    }
    if (choice.fit == Fit::Type || type.is_bool()) {
        return range_of(type, diverging);
    }

    const bool has_outliers = choice.fit == Fit::Data && type.bits > 8 && !plane.is_graph();
    Levels levels = has_outliers ? without_outliers(statistics) : Levels{statistics.min, statistics.max};
    levels.diverging = diverging;
    if (plane.is_graph() && choice.fit == Fit::Data && levels.low > 0 && levels.low < levels.high / 2) {
        // Bars stand on zero.
        levels.low = 0;
    }
    if (diverging && statistics.min < 0) {
        levels.high = std::max(-levels.low, levels.high);
        levels.low = -levels.high;
    }
    if (half_span(levels.low, levels.high) <= 0) {
        const double only = levels.low;
        const Levels whole = range_of(type, diverging);
        const bool is_within = only >= whole.low && only <= whole.high && half_span(whole.low, whole.high) < 1e5;
        return is_within ? whole : Levels{std::min(only, 0.0), only == 0 ? 1 : std::max(only, 0.0), diverging};
    }
    return choice.fit == Fit::Data && (type.is_float() || plane.is_graph()) ? rounded(levels) : levels;
}

std::optional<Levels> common_levels(const Levels& a, const Levels& b) {
    const Levels both{std::min(a.low, b.low), std::max(a.high, b.high), a.diverging};
    const double smaller = std::min(half_span(a.low, a.high), half_span(b.low, b.high));
    if (a.diverging != b.diverging || smaller < half_span(both.low, both.high) / 4) {
        return std::nullopt;
    }
    return both;
}

} // namespace lw::image
