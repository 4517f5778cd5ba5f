#pragma once

#include "app/window/live_link.h"

#include <QThreadPool>

#include <deque>
#include <stop_token>

namespace lw {

/// Takes measurements beside the live loop, one job at a time. A job waits until that loop is at rest and is stopped by
/// the next edit, since each would spoil the other's times.
class SideWork : public QObject {
public:
    using Work = std::function<void(const std::stop_token&)>;
    /// With the message of what the work threw, if that was no Cancelled.
    using Ending = std::function<void(const QString& fault)>;

    explicit SideWork(LiveLink& link);
    ~SideWork() override;

    /// `ended` follows on the window's thread, however the job ends.
    std::stop_source run(Work work, Ending ended);
    /// For a job to call: has `act` done on the window's thread.
    void post(const std::function<void()>& act);
    /// From now on the live loop goes on to run a baseline, or no longer does.
    void set_has_baseline(bool has_baseline);

private:
    struct Job {
        Work work;
        Ending ended;
        std::stop_source stop;
    };

    void start_if_at_rest();

    std::deque<Job> waiting_;
    std::optional<std::stop_source> running_;
    bool has_baseline_ = false;
    /// Of the latest revision.
    bool is_measuring_ = false;
    bool is_comparing_ = false;
    bool cannot_run_ = false;
    QThreadPool thread_;
};

} // namespace lw
