#include "engine/runtime/recorder.h"

#include <algorithm>
#include <utility>

namespace lw {

void TrackRecorder::change_to(std::optional<Recording::Stretch> next) {
    if (track_.size() == most_stretches) {
        return;
    }
    const int64_t now = ns_between(*start_, std::chrono::steady_clock::now());
    if (current_) {
        current_->end_ns = now;
        track_.push_back(*current_);
    }
    current_ = next;
    if (current_) {
        current_->begin_ns = now;
    }
}

void TrackRecorder::resume(std::optional<Recording::Stretch> outer) {
    if (outer) {
        outer->is_resumed = true;
    }
    change_to(outer);
}

Recording::Track TrackRecorder::take() {
    current_.reset();
    return std::exchange(track_, {});
}

int64_t ns_between(std::chrono::steady_clock::time_point from, std::chrono::steady_clock::time_point to) {
    return std::chrono::duration_cast<std::chrono::nanoseconds>(to - from).count();
}

void trim_to_whole_tracks(Recording& recording) {
    std::vector<Recording::Track*> tracks{&recording.device};
    for (Recording::Track& track : recording.threads) {
        tracks.push_back(&track);
    }
    int64_t end = recording.run_ns;
    for (const Recording::Track* track : tracks) {
        end = track->size() == most_stretches ? std::min(end, track->back().end_ns) : end;
    }
    for (Recording::Track* track : tracks) {
        std::erase_if(*track, [&](const Recording::Stretch& stretch) { return stretch.begin_ns >= end; });
        if (!track->empty()) {
            track->back().end_ns = std::min(track->back().end_ns, end);
        }
    }
    recording.recorded_ns = end;
}

} // namespace lw
