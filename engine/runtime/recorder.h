#pragma once

#include "engine/runtime/recording.h"

#include <chrono>
#include <optional>

namespace lw {

/// When the run that is being recorded began. Empty in all other runs, which then pay one test for each batch of tasks.
using RecordingStart = std::optional<std::chrono::steady_clock::time_point>;

/// About 5 MB for each thread.
constexpr size_t most_stretches = size_t{1} << 17;

/// Notes each change in what one thread does.
class TrackRecorder {
public:
    explicit TrackRecorder(const RecordingStart& start) : start_(start) {}

    /// When it ends, the thread goes back to what it was doing before.
    class Scope {
    public:
        explicit Scope(TrackRecorder& recorder) : recorder_(recorder.start_ ? &recorder : nullptr) {
            if (recorder_) {
                outer_ = recorder_->current_;
            }
        }
        Scope(TrackRecorder& recorder, Recording::Activity activity, StmtId stmt) : Scope(recorder) {
            turn_to({activity, stmt});
        }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() {
            if (has_turned_) {
                recorder_->resume(outer_);
            }
        }

        void turn_to(const Recording::Stretch& next) {
            if (recorder_) {
                has_turned_ = true;
                recorder_->change_to(next);
            }
        }

    private:
        TrackRecorder* recorder_;
        std::optional<Recording::Stretch> outer_;
        bool has_turned_ = false;
    };

    /// Between runs. It leaves the recorder empty.
    Recording::Track take();

private:
    void change_to(std::optional<Recording::Stretch> next);
    void resume(std::optional<Recording::Stretch> outer);

    const RecordingStart& start_;
    std::optional<Recording::Stretch> current_;
    Recording::Track track_;
};

int64_t ns_between(std::chrono::steady_clock::time_point from, std::chrono::steady_clock::time_point to);

/// Sets `recorded_ns`, and drops what lies beyond the end of the first track that ran out of room.
void trim_to_whole_tracks(Recording& recording);

} // namespace lw
