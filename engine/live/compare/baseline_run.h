#pragma once

#include "engine/live/compare/duel.h"

namespace lw {

/// One revision's turns against a session's baseline, one turn at a time and without blocking. They have a worker of
/// their own while they last, so that an edit never waits for a slow baseline to stop.
class BaselineRun {
public:
    explicit BaselineRun(const SessionOptions& options) : options_(options) {}

    /// Starts afresh. A turn that is under way no longer counts.
    void set_baseline(std::optional<Request> baseline);
    bool wants_to_begin() const { return baseline_.has_value(); }
    /// Gives a result only if the baseline is at fault. Throws Cancelled.
    std::optional<ComparedResult> begin(Entrant current, const InputStore& inputs, const std::stop_token& stop);

    /// Hands out the next turn, if there is one.
    void proceed();
    /// Whose events to `take` while a turn is under way. Otherwise null.
    Supervisor* awaited() { return is_awaited_ ? &*supervisor_ : nullptr; }
    std::optional<ComparedResult> take(const Supervisor::Event& event);
    /// Ends the turns and frees the cores, without waiting for the worker to be gone.
    void interrupt();

private:
    std::optional<ComparedResult> outcome_of(const Supervisor::Event& event);

    const SessionOptions& options_;
    /// Until its turns begin.
    std::optional<Request> baseline_;
    /// Both until they end.
    std::optional<Duel> duel_;
    std::optional<Supervisor> supervisor_;
    bool is_awaited_ = false;
    bool was_killed_ = false;
};

} // namespace lw
