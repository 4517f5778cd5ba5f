#pragma once

#include "engine/analysis/playback/replay.h"
#include "engine/front/front.h"
#include "engine/live/session.h"

namespace lw {

/// The most stores that a playback records.
constexpr int64_t most_played_stores = 2'000'000;

struct PlaybackOptions {
    /// With None, all is inlined that can be. With AllAtRoot, each Func that the source names is computed at the root.
    enum class Schedule : uint8_t { Written, None, AllAtRoot };

    /// Of the outputs that have as many dimensions, or if none has, of an input that has, such as the picture whose
    /// histogram is taken. If it is empty, a small one is chosen that suits the pipeline and shows its schedule at
    /// work.
    Shape size;
    /// Makes the schedule's factors small enough to be seen at that size.
    bool scales_factors = false;
    /// How many threads share the turns of a parallel loop, and how many blocks of a kernel run at once.
    int threads = 4;
    /// Applied before the factors are scaled.
    DirectiveFilter amend;
    /// Whether to fill in the listing of `Playback::lowered`.
    bool with_listing = true;
    /// As in SessionOptions. A file that is bound to an input is cropped to what the small size needs.
    std::function<DataFile(const std::string& path)> read_data;
    Schedule schedule = Schedule::Written;
};

/// A text, run at a small size by the Stmt interpreter, with all that it did.
struct Playback {
    /// A factor that is played smaller than it is written.
    struct ScaledFactor {
        /// The directive's call.
        Span span;
        /// The stage and the Var, such as `blur_y` and `x`.
        std::string stage;
        std::string var;
        int64_t written = 0;
        int64_t played = 0;
    };

    /// The version that ran, with its nest and listing at the small size. The trace's ids are this one's. Its FuncIds,
    /// StageIds and spans are also those of any other lowering of the same text. Null if it could not be lowered.
    std::shared_ptr<const LoweredResult> lowered;
    /// Null if there is a problem.
    std::shared_ptr<const Replay> replay;
    /// What was played, which is the nearest to the size asked for that the pipeline allows.
    Shape size;
    /// Says why that is another size, if it is.
    std::string notice;
    /// Some factor is too large to be seen at this size, whether or not it was scaled.
    bool offers_scaling = false;
    std::vector<ScaledFactor> scaled;

    /// Why nothing can be played, as a sentence.
    std::string problem;
    /// If the text or a failed check is to blame.
    std::vector<Diagnostic> diagnostics;
    std::shared_ptr<const Sources> sources;
    /// If the problem is that there are too many events: a size at which there are not.
    Shape smaller_size;
};

/// It needs no worker and no device, whatever the target. The request's own size and goal do not count. Inputs with no
/// file get small values that are easy to follow by eye. Any thread but the window's may call it. Throws Cancelled.
Playback make_playback(const Request& request, const PlaybackOptions& options, const std::stop_token& stop = {});

} // namespace lw
