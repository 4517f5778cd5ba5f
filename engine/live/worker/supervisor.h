#pragma once

#include "engine/live/stopwatch.h"
#include "engine/live/worker/protocol.h"
#include "engine/live/worker/worker_process.h"

#include <atomic>

namespace lw {

/// The worker is gone, with all that it had compiled and been told to do.
struct WorkerLost {
    enum class Cause : uint8_t {
        /// It would not let go of superseded work, or died of it. The current revision is not to blame.
        Abandoned,
        TimedOut,
        /// By a person, or by the system for want of memory.
        Killed,
        Crashed,
    };

    Cause cause = Cause::Crashed;
    /// Such as "Segmentation fault".
    std::string detail;
};

/// Keeps one worker warm, and ends it when it does not stop. For one thread, but for `worker_id`.
class Supervisor {
public:
    /// Nothing, a reply about the current revision, or the worker's end.
    using Event = std::variant<std::monostate, Reply, WorkerLost>;

    /// The memory limit is as in SessionOptions.
    Supervisor(std::string program, double time_limit_ms, int64_t memory_limit);

    /// Starts a worker unless there is one. Throws std::system_error.
    void start();
    /// Stops the tasks of earlier revisions.
    void begin(Revision revision);
    /// Needs a worker.
    void assign(decltype(Task::work) work);
    /// The current revision runs on a device, so it may take longer to stop once it is superseded.
    void expect_device() { uses_device_ = true; }
    /// Whether the current revision has no task in the worker.
    bool is_idle() const { return current_tasks_ == 0; }
    /// Waits for the worker, or until the descriptor `wake` can be read.
    Event wait(int wake);
    /// Does not wait for its end, which `wait` or `shut_down` will.
    void kill_worker();
    void shut_down();
    int worker_id() const { return worker_id_; }

private:
    std::optional<double> ms_until_overdue() const;
    Event receive();
    WorkerLost lose_worker(bool overdue);

    std::string program_;
    double time_limit_ms_;
    int64_t memory_limit_;

    std::optional<WorkerProcess> process_;
    std::atomic<int> worker_id_ = 0;
    bool has_spoken_ = false;
    Revision revision_ = 0;
    int current_tasks_ = 0;
    int stale_tasks_ = 0;
    bool uses_device_ = false;
    double grace_ms_ = 0;
    Stopwatch silence_;
    Stopwatch since_superseded_;
};

} // namespace lw
