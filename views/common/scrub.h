#pragma once

#include <cstdint>

namespace lw {

/// How far a number has been dragged or stepped.
struct Travel {
    /// Along 1, 2, 3, 4, 6, 8, 12, 16, 24 and so on: the factors that people try.
    int rungs = 0;
    /// And from there one by one.
    int units = 0;

    bool operator==(const Travel&) const = default;
};

/// Where a whole number ends up. The rungs take none that is above 1 below it, so a factor that is dragged too far
/// stays a factor.
int64_t travelled(int64_t value, Travel travel);

/// Turns the pointer's way from left to right into a Travel.
class ScrubMeter {
public:
    static constexpr int pixels_per_step = 16;

    explicit ScrubMeter(int x = 0) : x_(x) {}

    /// While `fine`, the way counts in units. Gives whether the travel has changed.
    bool move_to(int x, bool fine);
    Travel travel() const { return {coarse_pixels_ / pixels_per_step, fine_pixels_ / pixels_per_step}; }

private:
    int x_;
    int coarse_pixels_ = 0;
    int fine_pixels_ = 0;
};

} // namespace lw
