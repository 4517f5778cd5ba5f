#include "engine/live/compare/baseline_run.h"

#include <utility>

namespace lw {

void BaselineRun::set_baseline(std::optional<Request> baseline) {
    baseline_ = std::move(baseline);
    duel_.reset();
    was_killed_ = false;
}

std::optional<ComparedResult> BaselineRun::begin(const SessionOptions& options, Entrant current,
                                                 const InputStore& inputs, const std::stop_token& stop) {
    const Request baseline = *std::exchange(baseline_, std::nullopt);
    const std::shared_ptr<const LoweredResult> lowered = current.lowered;
    try {
        duel_.emplace(prepare_rival(options, baseline, *lowered, inputs, stop), std::move(current));
        return std::nullopt;
    } catch (const VersionFailed& failed) {
        ComparedResult compared = failed_comparison(failed, true);
        compared.revision = lowered->revision;
        compared.after.lowered = lowered;
        return compared;
    }
}

void BaselineRun::assign_turn(Supervisor& supervisor) {
    duel_->next().assign_turn(supervisor, Duel::turn_length);
    is_awaited_ = true;
}

std::optional<ComparedResult> BaselineRun::take(const TurnReply& reply) {
    is_awaited_ = false;
    if (!duel_) {
        return std::nullopt;
    }
    return pass_on(reply.failure ? duel_->end_with(failure_in_turn(duel_->next(), *reply.failure))
                                 : duel_->take(reply));
}

std::optional<ComparedResult> BaselineRun::take(const WorkerLost& lost, const SessionOptions& options) {
    is_awaited_ = false;
    if (!duel_ || deserves_another_turn(lost, was_killed_)) {
        return std::nullopt;
    }
    return pass_on(duel_->end_with(failure_in_turn(duel_->next(), lost, options)));
}

std::optional<ComparedResult> BaselineRun::pass_on(std::optional<ComparedResult> result) {
    if (result && result->settled) {
        duel_.reset();
    }
    return result;
}

} // namespace lw
