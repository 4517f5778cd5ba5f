#pragma once

#include "engine/analysis/order/dependences.h"
#include "engine/live/steps/plan/partial.h"
#include "engine/live/steps/step_scene.h"
#include "engine/live/steps/story/played.h"

namespace lw::walk {

/// What an illegal call would do to the order of stores and reads.
enum class Breach : uint8_t {
    /// It is refused for another reason.
    None,
    /// Turns that depend on each other would run at once, change places, or go to different partial results.
    Race,
    Swap,
    Regroup,
    /// A tail would apply an update again.
    Repeat,
    /// Turns that run at once would share the storage that each has had to itself.
    SharedStorage,
    /// A Func would be read outside the loop in which it is computed.
    StrayReader,
    /// Storage would last for less time than its values are needed.
    ShortLife,
    SmallFold,
    /// Stages would share loops although one needs the other.
    SharedLoops,
};

struct Refusal {
    Breach breach = Breach::None;
    /// The call with which the error appears, and the one that it points at.
    ScheduleCall culprit;
    ScheduleCall blamed;
    Diagnostic error;
    /// The nearest legal version, whose run has the dependences. It may be null.
    std::shared_ptr<const Playback> staged;
};

Breach breach_in(std::string_view message);
/// The last of the calls is the culprit.
Refusal classify_refusal(const std::vector<ScheduleCall>& calls, const Diagnostic& error);
/// The versions to stage it in, best first, given the illegal one.
std::vector<Partial> stagings_of(const Refusal& refusal, const Partial& illegal);

StepScene refused_scene(const Refusal& refusal, const Playback& before);

} // namespace lw::walk
