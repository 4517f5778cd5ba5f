#pragma once

#include "engine/live/playback/playback.h"
#include "engine/live/steps/plan/calls.h"
#include "engine/live/steps/step_scene.h"

namespace lw::walk {

/// Of step 0, which may have had to keep some Funcs at the root, or the schedule's bounds.
StepStory opening_story(const Playback& start, bool has_roots, bool has_bounds);
/// What a call did between two versions.
StepStory story_of_call(const ScheduleCall& call, const Playback& before, const Playback& after);

} // namespace lw::walk
