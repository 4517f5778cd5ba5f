#pragma once

#include "engine/live/disturbance.h"
#include "engine/live/stopwatch.h"
#include "engine/live/system/usage.h"

#include <functional>
#include <optional>
#include <stop_token>

namespace lw {

/// What a worker can find out about the machine around its runs.
class Surroundings {
public:
    virtual ~Surroundings() = default;
    virtual double now_ms() = 0;
    /// The processor time of the session's process so far. It covers whatever the window does, on any thread.
    virtual double session_ms() = 0;
    virtual Usage usage() = 0;
    /// It may throw to end the measuring.
    virtual void pause(double ms) = 0;
};

/// The real ones. A pause ends as soon as `stop` is set, and is followed by `between_runs`.
class WorkerSurroundings : public Surroundings {
public:
    WorkerSurroundings(const std::stop_token& stop, std::function<void()> between_runs)
        : stop_(stop), between_runs_(std::move(between_runs)) {}

    double now_ms() override { return clock_.ms(); }
    double session_ms() override { return parent_cpu_ms(); }
    Usage usage() override { return usage_now(); }
    void pause(double ms) override;

private:
    /// That of whichever task is under way.
    const std::stop_token& stop_;
    std::function<void()> between_runs_;
    Stopwatch clock_;
};

/// Keeps runs apart from the work of the session's process, until too much time has been lost to that.
class Lookout {
public:
    explicit Lookout(Surroundings& surroundings) : surroundings_(surroundings) {}

    bool has_patience() const;
    /// Returns once the session rests, or the patience is used up.
    void await_rest();
    /// Gives whether the session rested all the while.
    bool runs_alone(const std::function<void()>& runs);

private:
    Surroundings& surroundings_;
    double lost_ms_ = 0;
};

/// Does the same for a row of turns, and keeps track of what has disturbed them.
class TurnLookout {
public:
    explicit TurnLookout(Surroundings& surroundings) : surroundings_(surroundings), lookout_(surroundings) {}

    /// Repeats the turn if the session has overlapped it. Gives the disturbance of all turns so far.
    Disturbance take(const std::function<void()>& turn);

private:
    Surroundings& surroundings_;
    Lookout lookout_;
    std::optional<Usage> begin_;
    Disturbance own_ = Disturbance::None;
};

/// What held a worker back between two moments, besides its own session.
Disturbance contention_between(const Usage& begin, const Usage& end);

} // namespace lw
