#pragma once

#include "engine/analysis/playback/trace.h"

#include <QColor>
#include <QString>

namespace lw {

class Replay;
struct Playback;
struct Roster;
struct StageActivity;

// What the things in a trace are called.

/// A loop of the version that was played.
struct PlayedLoopName {
    /// `blur_y` or `blur_y.update(0)`, and `yo`.
    QString stage;
    QString var;
    /// "for", "parallel" and so on.
    QString kind;
    FuncId func;

    /// The kind may have changed.
    bool is_same_loop(const PlayedLoopName& other) const { return stage == other.stage && var == other.var; }
};

PlayedLoopName played_loop_name(const Playback& playback, PlaceId loop);
QString played_stage_name(const Playback& playback, const StageActivity& stage);
/// "thread 2", "async thread 1", "block 3, thread 5".
QString played_thread_name(const Trace::Thread& thread);
/// "store 38" where each tick is one store, and otherwise "tick 38". Both count from 1.
QString played_tick_name(const Playback& playback, Tick tick);
/// What a tick with no store is for: "a barrier", "a guarded point".
QString storeless_moment_name(const Replay& replay, Tick tick);

/// The Func of the roster that has the same name, since a rival's ids are those of another text.
FuncId played_func_in(const Roster& roster, const Playback& playback, FuncId func);
QColor played_func_color(const Roster& roster, const Playback& playback, FuncId func);

} // namespace lw
