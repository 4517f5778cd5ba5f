#pragma once

#include "views/playback/playhead.h"

namespace lw {

class Replay;

bool has_runner(const PlayState& state, int runner);
const Replay& replay_of_runner(const PlayState& state, int runner);

/// As `Playhead::status`.
QString play_status(const PlayState& state, bool is_playing);

/// `now` is `before` with other runners. Moves its position and choices to what they mean in those.
void carry_choices(const PlayState& before, PlayState& now);
/// The loop with the same names, or else a tick.
StepUnit same_step_unit(const PlayState& before, StepUnit unit, const PlayState& now);

} // namespace lw
