#pragma once

#include "engine/base/id.h"

#include <cstdint>
#include <vector>

namespace lw {

/// What each thread did in one run, and when. Times count from the start of the run.
struct Recording {
    enum class Activity : uint8_t {
        /// The statements around the units: bounds, checks and allocations at the root.
        Interpreting,
        /// A root nest, outside any parallel loop.
        Serial,
        /// Turns of a parallel loop.
        Task,
        /// The two sides of a Fork.
        Producing,
        Consuming,
        /// Waits: for the other threads of a parallel loop or a Fork, at a semaphore, and for the device.
        Joining,
        Acquiring,
        AwaitingDevice,
        /// A dispatch or a copy.
        OnDevice,
    };

    struct Stretch {
        Activity activity = Activity::Serial;
        /// The nest, loop, side, Kernel or Transfer.
        StmtId stmt;
        int64_t begin_ns = 0;
        int64_t end_ns = 0;
        /// Of a Task: the turns that were taken in one go.
        int64_t first_turn = 0;
        int64_t turns = 0;
        /// It goes on with an earlier stretch, which a wait or a nested loop broke off.
        bool is_resumed = false;
    };

    /// In order of time, and none overlaps another. Between them the thread had nothing to do.
    using Track = std::vector<Stretch>;

    /// The first is that of the thread that began the run. A thread that took no part has none.
    std::vector<Track> threads;
    Track device;
    int64_t run_ns = 0;
    /// Less than `run_ns` if a track ran out of room. Nothing after it is kept.
    int64_t recorded_ns = 0;
    int pool_threads = 1;
};

} // namespace lw
