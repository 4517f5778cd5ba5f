#pragma once

#include "engine/analysis/playback/trace.h"

#include <QString>

namespace lw {

struct Playback;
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

} // namespace lw
