#pragma once

#include "engine/analysis/playback/trace.h"

namespace lw {

/// One frame of a film.
struct Shot {
    Tick tick = 0;
    int hundredths = 0;
};

constexpr int most_film_frames = 600;
/// How long the end of the run stays before the film starts again.
constexpr int held_hundredths = 250;

/// Every tick if there is time for that, and else ticks at even distances, and then the end. Without `seconds`, a run
/// takes from 3 to 20 by its length.
std::vector<Shot> pace_film(Tick ticks, std::optional<double> seconds);

} // namespace lw
