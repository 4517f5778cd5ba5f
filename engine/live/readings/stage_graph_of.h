#pragma once

#include "engine/analysis/pictures/stage_graph.h"
#include "engine/live/results.h"

#include <stop_token>

namespace lw {

/// Laid out. It reads the text again, so it is no job for the window's thread. Any thread may call it, and it throws
/// Cancelled.
StageGraph stage_graph_of(const LoweredResult& result, const std::stop_token& stop = {});

} // namespace lw
