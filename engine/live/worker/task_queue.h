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

    /// The next task, if there is one and it is a ListTask.
    std::optional<Entry> pop_listing() {
        const std::scoped_lock lock(mutex_);
        const bool due = !entries_.empty() && std::holds_alternative<ListTask>(entries_.front().task.work);
        return due ? std::optional(take_first()) : std::nullopt;
    }

private:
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
