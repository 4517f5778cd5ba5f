#include "app/slides/pacing.h"

#include <algorithm>
#include <cmath>

namespace lw {

std::vector<Shot> pace_film(Tick ticks, std::optional<double> seconds) {
    constexpr double easy_ticks_a_second = 6;
    // Viewers slow down a GIF whose frames are much shorter.
    constexpr int64_t shortest_hundredths = 5;
    const int64_t length = std::llround(100 * seconds.value_or(std::clamp(ticks / easy_ticks_a_second, 3.0, 20.0)));
    const auto frames = std::min<int64_t>({ticks, length / shortest_hundredths, most_film_frames - 1});
    std::vector<Shot> shots;
    shots.reserve(frames + 1);
    for (int64_t frame = 0; frame < frames; frame++) {
        shots.push_back({static_cast<Tick>(frame * ticks / frames),
                         static_cast<int>((frame + 1) * length / frames - frame * length / frames)});
    }
    shots.push_back({ticks, held_hundredths});
    return shots;
}

} // namespace lw
