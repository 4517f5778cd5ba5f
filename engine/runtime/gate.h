#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace lw {

/// Where threads wait for a change to some atomics. Whoever makes the change calls `notify` afterwards, which costs
/// next to nothing while no thread sleeps.
class Gate {
public:
    /// `is_done` is not called again once it has given true.
    void wait_until(const auto& is_done) {
        for (int turn = 0; turn < turns_before_sleep; ++turn) {
            if (is_done()) {
                return;
            }
            std::this_thread::yield();
        }
        std::unique_lock lock(mutex_);
        ++sleepers_;
        woken_.wait(lock, is_done);
        --sleepers_;
    }

    void notify() {
        if (sleepers_ > 0) {
            const std::scoped_lock lock(mutex_);
            woken_.notify_all();
        }
    }

private:
    /// Most waits are for one row of a producer, which takes less time than waking a thread.
    static constexpr int turns_before_sleep = 100;

    std::mutex mutex_;
    std::condition_variable woken_;
    std::atomic<int> sleepers_ = 0;
};

} // namespace lw
