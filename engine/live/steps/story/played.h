#pragma once

#include "engine/live/playback/playback.h"
#include "engine/live/steps/plan/calls.h"

namespace lw::walk {

/// The range of a loop, as far as it is the same each time that the loop runs.
struct LoopRange {
    std::optional<int32_t> min;
    std::optional<int32_t> extent;
    /// Zero if it never runs.
    int32_t most_trips = 0;
};

/// One version, with the questions that sentences and pictures ask of it. It must have a replay.
class Played {
public:
    explicit Played(const Playback& playback);

    const Playback& playback;
    const Pipeline& pipeline;
    const LoopTree& tree;
    const Trace& trace;

    const std::string& name(VarId var) const { return (*pipeline.ir)[var].name; }
    const std::string& name(FuncId func) const { return pipeline.funcs[func].name; }
    /// Those that a call gave it, with the factors that are played. None if the call is not in it.
    std::vector<Directive> directives_of(const ScheduleCall& call) const;
    /// A definition. Absent if the Func does not have it yet.
    StageId stage(FuncId func, int number) const;
    /// What a stage or specialization of another version is in this one.
    StageId counterpart(const Played& other, StageId stage) const;

    LoopRange range_of(StageId variant, VarId loop) const;
    /// The innermost turn round an event of a loop that passes the test.
    template <typename Test>
    TurnId turn_around(EventId event, const Test& test) const {
        TurnId turn = trace[event].turn;
        while (turn && !test(tree[trace[turn].loop])) {
            turn = trace[turn].parent;
        }
        return turn;
    }
    bool is_within(EventId event, TurnId turn) const;
    /// Whether a place is the loop that a level names.
    bool is_level(const Place& place, const LoopLevel& level) const;

    /// The Funcs with grids that read a Func, or in which it is inlined.
    std::vector<FuncId> consumers_of(FuncId func) const;
    /// The turns of its compute level in which a Func is computed. None at the root.
    std::vector<TurnId> productions_of(FuncId func) const;
    /// The turn of the loop at which an event's Func is computed, if it is computed at a loop.
    TurnId production_around(EventId event) const;
};

} // namespace lw::walk
