#pragma once

#include "views/image/data/plane.h"

#include <QRgb>

#include <array>
#include <cmath>
#include <optional>
#include <stop_token>

namespace lw::image {

/// The values that are no place on any scale, in the order of `mark_of`.
struct Mark {
    const char* name;
    QRgb colour;
};
inline constexpr std::array<Mark, 3> marks{{{"NaN", 0xFFFF2BD6}, {"+∞", 0xFFFFE81A}, {"−∞", 0xFF14E070}}};

inline size_t mark_of(double not_finite) {
    return std::isnan(not_finite) ? 0 : not_finite > 0 ? 1 : 2;
}

struct Statistics {
    struct Marked {
        int64_t count = 0;
        /// Where the first one is.
        int64_t column = 0;
        int64_t row = 0;
    };

    /// Of the finite values; both 0 if there are none.
    double min = 0;
    double max = 0;
    /// Some thousands of them from all over, sorted.
    std::vector<double> sample;
    std::array<Marked, marks.size()> marked;
};

/// Throws Cancelled.
Statistics survey(const Plane& plane, const std::stop_token& stop = {});

/// Turns values into colours.
struct Levels {
    /// The black and white points, or the ends of the diverging map. Always `low < high`.
    double low = 0;
    double high = 1;
    /// Orange below zero and blue above it.
    bool diverging = false;

    /// From 0 at `low` to 1 at `high`. A diverging map has zero at 0.5.
    double position(double value) const;
    QRgb colour_at(double position) const;

    bool operator==(const Levels&) const = default;
};

/// What the user asked for.
struct LevelChoice {
    enum class Fit : uint8_t {
        /// The data, without the few outliers that would leave the rest in the dark.
        Data,
        MinToMax,
        /// All that an integer type can hold, and 0 to 1 for floats.
        Type,
        Manual,
    };

    Fit fit = Fit::Data;
    /// If Manual.
    double low = 0;
    double high = 1;
    /// Without it, data that lies on both sides of zero diverges.
    std::optional<bool> diverging;

    bool operator==(const LevelChoice&) const = default;
};

Levels fit_levels(const Plane& plane, const Statistics& statistics, const LevelChoice& choice);
/// One scale for both, if that leaves each of them enough of it. Fitted apart, a darker copy would look no darker.
std::optional<Levels> common_levels(const Levels& a, const Levels& b);

/// 1, 2 or 5 times a power of ten, and at least `least`.
double round_step(double least);

} // namespace lw::image
