#pragma once

#include "engine/live/results.h"

namespace lw {

class LiveLink;
class Workbench;

/// No job for the window's thread.
Listing plain_loops_of(const LoweredResult& result);

/// Keeps the As C pane on the document's own version, while it is in sight.
void feed_plain_loops(LiveLink& link, Workbench& bench);

} // namespace lw
