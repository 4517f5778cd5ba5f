#include "views/playback/run_names.h"

#include "engine/live/playback/playback.h"
#include "engine/lower/lower.h"
#include "engine/pipeline/pipeline.h"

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

} // namespace lw
