#include "views/common/scrub.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace lw {
namespace {

/// The last rung that an `int` holds.
constexpr int64_t top_rung = int64_t{3} << 29;

int64_t rung_below(int64_t value);

int64_t rung_above(int64_t value) {
    if (value < 0) {
        return -rung_below(-value);
    }
    if (value < 2 || value >= top_rung) {
        return value < 2 ? value + 1 : value;
    }
    const auto power = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(value)));
    return value < power * 3 / 2 ? power * 3 / 2 : power * 2;
}

int64_t rung_below(int64_t value) {
    if (value <= 0) {
        return -rung_above(-value);
    }
    const auto power = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(value - 1)));
    return value > power * 3 / 2 ? power * 3 / 2 : power;
}

} // namespace

int64_t travelled(int64_t value, Travel travel) {
    int64_t reached = value;
    for (int rung = 0; rung < std::abs(travel.rungs); rung++) {
        reached = travel.rungs > 0 ? rung_above(reached) : rung_below(reached);
    }
    return (value > 1 ? std::max<int64_t>(reached, 1) : reached) + travel.units;
}

bool ScrubMeter::move_to(int x, bool fine) {
    const Travel before = travel();
    (fine ? fine_pixels_ : coarse_pixels_) += x - std::exchange(x_, x);
    return travel() != before;
}

} // namespace lw
