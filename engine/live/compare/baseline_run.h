#pragma once

#include "engine/live/compare/duel.h"

namespace lw {

/// One revision's turns against a session's baseline. It hands the worker one turn at a time, so that other tasks never
/// wait for more than that.
class BaselineRun {
public:
    /// Starts afresh. A turn that is under way no longer counts.
    void set_baseline(std::optional<Request> baseline);
    /// Whether `begin` is due, or else `assign_turn`.
    bool wants_to_begin() const { return baseline_.has_value(); }
    bool wants_turn() const { return duel_ && !is_awaited_; }

    /// Gives a result only if the baseline is at fault. Throws Cancelled.
    std::optional<ComparedResult> begin(const SessionOptions& options, Entrant current, const InputStore& inputs,
                                        const std::stop_token& stop);
    /// Needs a worker that has no other task, so that a loss is the turn's doing.
    void assign_turn(Supervisor& supervisor);
    bool is_awaited() const { return is_awaited_; }
    /// The end of the turn that is awaited.
    std::optional<ComparedResult> take(const TurnReply& reply);
    std::optional<ComparedResult> take(const WorkerLost& lost, const SessionOptions& options);

private:
    std::optional<ComparedResult> pass_on(std::optional<ComparedResult> result);

    /// Until its turns begin.
    std::optional<Request> baseline_;
    std::optional<Duel> duel_;
    bool is_awaited_ = false;
    bool was_killed_ = false;
};

} // namespace lw
