#pragma once

#include "views/playback/playhead.h"

namespace lw {

struct Roster;

/// The story of the chosen cell as rich text, in the theme in force. A link is `event:N`, `cell:N` or `tick:N`, of
/// the chosen runner's trace. `misses` are those of the cell, once they are known.
QString cell_page(const PlayState& state, const Roster& roster, const std::optional<Misses>& misses);

} // namespace lw
