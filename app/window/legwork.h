#pragma once

#include <QThreadPool>

#include <functional>
#include <stop_token>

namespace lw {

/// Work off the window's thread, of which only the latest counts.
class Legwork {
public:
    /// Runs something on the window's thread, unless the work has been cancelled by then.
    using Post = std::function<void(std::function<void()>)>;
    using Work = std::function<void(const std::stop_token& stop, const Post& post)>;
    /// `fault` is empty unless the work threw.
    using Done = std::function<void(const QString& fault)>;

    Legwork();
    Legwork(const Legwork&) = delete;
    Legwork& operator=(const Legwork&) = delete;
    ~Legwork() { cancel(); }

    /// Cancels the work before. `done` follows all that the work posts.
    void start(Work work, Done done = {});
    void cancel();
    bool is_running() const { return is_running_; }

private:
    std::stop_source stop_;
    bool is_running_ = false;
    QObject receiver_;
    /// Last, since it waits for its thread as it goes.
    QThreadPool pool_;
};

} // namespace lw
