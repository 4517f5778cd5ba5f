#pragma once

#include "engine/live/steps/step_scene.h"
#include "engine/live/steps/story/played.h"

namespace lw::walk {

/// What one panel shows, in terms that hold in every version.
struct Subject {
    FuncId func;
    /// Of its stage. Without one, the stage that stores most.
    std::optional<int> number;
    /// The panel is of the largest other grid that the stage reads.
    bool follows_reads = false;
    int across = 0;
    int down = 1;
    std::map<int, int32_t> slices;
};

/// The stages that a call is about, producers first.
std::vector<Subject> subjects_of(const ScheduleCall& call, const Played& played);
/// Nothing if the version has no such grid.
std::optional<OrderPanel> panel_of(const Played& played, const Subject& subject);
/// The loops round the stores of these stages.
std::vector<SketchRow> sketch_of(const Played& played, const std::vector<Subject>& subjects);
StepFrame frame_of(const Played& played, const std::vector<Subject>& subjects);
/// Says which rows of the frame after a call it has changed, and where they come from.
void mark_changes(const ScheduleCall& call, const Played& played, StepScene& scene);

/// These two give the frames and the version, and no story.
StepScene opening_scene(const Playback& start);
StepScene scene_of_call(const ScheduleCall& call, const Playback& before, const Playback& after);

} // namespace lw::walk
