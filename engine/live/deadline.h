#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace lw {

/// A token that stops when another does, or when time is up.
class Deadline {
public:
    Deadline(const std::stop_token& outer, std::chrono::milliseconds limit)
        : forward_(outer, [this] { source_.request_stop(); }), timer_([this, limit](const std::stop_token& ended) {
              std::mutex mutex;
              std::unique_lock lock(mutex);
              std::condition_variable_any().wait_for(lock, ended, limit, [] { return false; });
              source_.request_stop();
          }) {}

    std::stop_token token() const { return source_.get_token(); }

private:
    std::stop_source source_;
    std::stop_callback<std::function<void()>> forward_;
    std::jthread timer_;
};

} // namespace lw
