#pragma once

#include "engine/live/playback/playback.h"

namespace lw {

/// Turns the document's request and options into those of the schedule that it races against.
using RivalOf = std::function<void(Request& request, PlaybackOptions& options)>;

/// What is played of one text.
struct Lineup {
    std::shared_ptr<const Playback> own;
    /// Null unless there is a race. If it has a replay, that is of the size of `own`.
    std::shared_ptr<const Playback> rival;
    /// Whether factors were scaled down, as asked or since nothing else could be played.
    bool scales_factors = false;
};

/// With `may_scale`, factors are scaled down if the schedules cannot be played as they are written, or if no size is
/// given and no small one could show them. No job for the window's thread. Throws Cancelled.
Lineup make_lineup(const Request& request, const PlaybackOptions& options, bool may_scale, const RivalOf& rival_of,
                   const std::stop_token& stop);

} // namespace lw
