#include "views/playback/run_names.h"

#include "engine/live/playback/playback.h"
#include "engine/lower/lower.h"
#include "engine/pipeline/pipeline.h"
#include "views/common/selection/by_name.h"
#include "views/common/selection/roster.h"
#include "views/common/text/format.h"

#include <algorithm>

namespace lw {

PlayedLoopName played_loop_name(const Playback& playback, PlaceId loop) {
    if (!playback.lowered || !loop) {
        return {};
    }
    const Pipeline& pipeline = *playback.lowered->pipeline;
    const Place& place = playback.lowered->lowered->tree[loop];
    return {.stage = QString::fromStdString(pipeline.name_of(place.stage)),
            .var = QString::fromStdString((*pipeline.ir)[place.name].name),
            .kind = QString::fromStdString(std::string(loop_word(place.loop_kind))),
            .func = place.func};
}

QString played_stage_name(const Playback& playback, const StageActivity& stage) {
    return QString::fromStdString(playback.lowered && stage.stage ? playback.lowered->pipeline->name_of(stage.stage)
                                                                  : playback.replay->trace()[stage.grid].name);
}

QString played_thread_name(const Trace::Thread& thread) {
    switch (thread.kind) {
    case Trace::Thread::Kind::Async:
        return QString("async thread %1").arg(thread.number);
    case Trace::Thread::Kind::Gpu:
        return QString("block %1, thread %2").arg(thread.block).arg(thread.number);
    case Trace::Thread::Kind::Cpu:
        break;
    }
    return QString("thread %1").arg(thread.number);
}

QString played_tick_name(const Playback& playback, Tick tick) {
    const Trace& trace = playback.replay->trace();
    const bool is_plain = playback.replay->all_work().all.stores == trace.ticks &&
                          playback.replay->thread_ticks(0, trace.ticks) == trace.ticks &&
                          playback.replay->most_threads() == 1;
    return (is_plain ? "store " : "tick ") + format_count(tick + 1);
}

QString storeless_moment_name(const Replay& replay, Tick tick) {
    using Kind = Trace::Moment::Kind;
    for (const auto& [kind, words] :
         {std::pair(Kind::Barrier, "a barrier"), std::pair(Kind::Launch, "a launch"),
          std::pair(Kind::CopyToDevice, "a copy to the device"), std::pair(Kind::CopyToHost, "a copy to the host")}) {
        if (std::ranges::binary_search(replay.ticks_of(kind), tick)) {
            return words;
        }
    }
    return replay.events_in(tick).first < replay.events_in(tick).second ? "a guarded point" : "a wait";
}

FuncId played_func_in(const Roster& roster, const Playback& playback, FuncId func) {
    return func && playback.lowered ? id_by_name(roster.funcs, func, playback.lowered->pipeline->funcs[func].name)
                                    : func;
}

QColor played_func_color(const Roster& roster, const Playback& playback, FuncId func) {
    return roster.color(played_func_in(roster, playback, func));
}

} // namespace lw
