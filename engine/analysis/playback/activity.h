#pragma once

#include "engine/analysis/playback/replay.h"

namespace lw {

// Both in the order that Replay promises.

std::vector<StageActivity> stage_activities(const Trace& trace);
std::vector<LoopActivity> loop_activities(const Trace& trace);

} // namespace lw
