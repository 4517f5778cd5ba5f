#pragma once

#include "engine/analysis/playback/replay.h"

namespace lw {

/// Where one loop stands.
struct LoopPosition {
    PlaceId loop;
    TurnId turn;
    /// Of the loop's variable. It is turn `number`, from 0, of `trips`.
    int32_t value = 0;
    int32_t number = 0;
    int32_t trips = 0;
};

/// The loops round an event, outermost first.
std::vector<LoopPosition> loop_position(const Trace& trace, EventId event);

/// The first lane of the store that a thread makes in a tick. If it makes none, that of the thread with its number in
/// another block, or else the first that there is. Absent if nothing is stored.
EventId followed_store(const Replay& replay, Tick tick, int32_t thread);

enum class StepWay : uint8_t { Back, Forward };

/// The nearest other tick in which a turn of the loop begins, or else the start or the end of the run. Where threads
/// share out the turns, only those of the followed one count.
Tick step_by_turn(const Replay& replay, Tick tick, PlaceId loop, int32_t thread, StepWay way);
/// Out of the innermost turn that lasts for several ticks, which is mostly a row: to the tick after it, or back to its
/// first.
Tick step_by_enclosing_turn(const Replay& replay, Tick tick, int32_t thread, StepWay way);

/// The same point of the grid with the same name, if there is one.
CellId same_cell(const Trace& from, CellId cell, const Trace& to);
/// The tick of another run in which the point that is being stored is stored too. If there is none, the one that is as
/// far through that run.
Tick same_moment(const Replay& from, Tick tick, int32_t thread, const Replay& to);

} // namespace lw
