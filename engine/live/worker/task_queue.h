#pragma once

#include "engine/live/worker/protocol.h"

#include <condition_variable>
#include <mutex>

namespace lw {

/// Hands tasks from the thread that receives them to the one that does them.
class TaskQueue {
public:
    struct Entry {
        Task task;
        /// Set once a task of a newer revision has come.
        std::stop_token stop;
    };

    void push(Task task) {
        const std::scoped_lock lock(mutex_);
        if (std::exchange(revision_, task.revision) != task.revision) {
            std::exchange(stop_, {}).request_stop();
        }
        entries_.push_back({std::move(task), stop_.get_token()});
        arrived_.notify_one();
    }

    /// Waits for a task.
    Entry pop() {
        std::unique_lock lock(mutex_);
        arrived_.wait(lock, [&] { return !entries_.empty(); });
        return take_first();
    }

    /// The next task, if there is one and it is a ListTask or asks for a stage's image.
    std::optional<Entry> pop_listing() {
        const std::scoped_lock lock(mutex_);
        const bool due = !entries_.empty() && fits_between_runs(entries_.front().task);
        return due ? std::optional(take_first()) : std::nullopt;
    }

private:
    static bool fits_between_runs(const Task& task) {
        const auto* probing = std::get_if<ProbeTask>(&task.work);
        return probing ? probing->probe.kind == Probe::Kind::StageImage : std::holds_alternative<ListTask>(task.work);
    }

    Entry take_first() {
        Entry entry = std::move(entries_.front());
        entries_.pop_front();
        return entry;
    }

    std::mutex mutex_;
    std::condition_variable arrived_;
    std::deque<Entry> entries_;
    Revision revision_ = 0;
    std::stop_source stop_;
};

} // namespace lw
