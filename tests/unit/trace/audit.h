#pragma once

// What must hold of every trace. Each gives the first fault that it finds, or nothing.

#include "engine/live/playback/playback.h"

namespace lw {

/// The promises of `trace.h`: the order of time, the nesting of turns, and that nothing is used outside its life.
std::string fault_in_structure(const Playback& playback);

/// Each time that a pure definition is computed, every turn and lane of its loops is an event, if only a guarded one.
/// It passes over definitions that share loops, warm up, or stand in the lanes of a consumer.
std::string fault_in_tails(const Playback& playback);

/// Of a playback with generated inputs. Each value that the outputs come of is the reference evaluator's, and each
/// such store of a pure definition read only points that the algorithm names.
std::string fault_in_meaning(const Playback& playback);

} // namespace lw
