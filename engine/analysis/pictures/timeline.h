#pragma once

#include "engine/base/source.h"
#include "engine/runtime/recording.h"

#include <span>

namespace lw {

struct Lowered;
struct Pipeline;
struct Profile;

/// One recorded run, thread by thread, in the user's names. Times are milliseconds from its start.
struct Timeline {
    /// One statement in one role. Many bars share it.
    struct Work {
        struct Statement {
            StmtId stmt;
            FuncId func;
        };

        Recording::Activity activity = Recording::Activity::Serial;
        /// "parallel yo of blur_y", "waits for blur_x".
        std::string title;
        /// What fits on a bar: the name of a task's loop, else of a stage or buffer.
        std::string label;
        FuncId func;
        StageId stage;
        PlaceId place;
        Span span;
        /// All that a thread runs for it, which leaves out what nested loops and forks hand to others.
        std::vector<Statement> statements;

        bool is_wait() const;
    };

    struct Bar {
        double begin_ms = 0;
        double end_ms = 0;
        /// An index into `works`.
        int work = 0;
        int64_t first_turn = 0;
        /// Zero unless it is a task.
        int64_t turns = 0;
    };

    struct Lane {
        enum class Kind : uint8_t { Main, Pool, Async, Device };

        Kind kind = Kind::Pool;
        std::string name;
        /// In order of time. None overlaps another.
        std::vector<Bar> bars;
        /// Without its waits.
        double busy_ms = 0;
    };

    std::vector<Work> works;
    /// The main thread, the pool's other threads, those of async producers, and the device.
    std::vector<Lane> lanes;
    double total_ms = 0;
    /// Less than `total_ms` if the run had more events than are kept.
    double recorded_ms = 0;
    int64_t tasks = 0;
    int threads = 1;
    /// From 0 to 1. Of the device's time if that did most of the work, else of the threads'.
    double idle_share = 0;
    bool is_of_device = false;
};

Timeline make_timeline(const Pipeline& pipeline, const Lowered& lowered, const Recording& recording);

struct StageShare {
    FuncId func;
    /// From 0 to 1.
    double share = 0;
};

/// Fused stages take turns far too quickly to be recorded, so how they share a piece of work comes from the samples.
/// In data-flow order, and adding up to 1. Work that has no samples goes to its own Func.
std::vector<StageShare> shares_of(const Timeline::Work& work, const Profile& profile);

/// The bars of a lane that lie at least partly between two times.
std::span<const Timeline::Bar> bars_between(const Timeline::Lane& lane, double begin_ms, double end_ms);

/// Bars that are drawn as one, so that the cost of a picture follows its width.
struct FoldedBars {
    int count = 0;
    /// That of the longest. A wait only if there is nothing else.
    int work = 0;
    /// The part of their time that is no wait or gap.
    double busy = 0;
};

/// Takes the first bar and, if that is shorter than `least_ms`, the short ones that begin within that time.
FoldedBars fold_bars(const Timeline& timeline, std::span<const Timeline::Bar> bars, double least_ms);

/// "parallel yo of blur_y, turn 3"
std::string title_of(const Timeline& timeline, const Timeline::Bar& bar);
/// "30 tasks on 12 threads"
std::string summary_of(const Timeline& timeline);

} // namespace lw
