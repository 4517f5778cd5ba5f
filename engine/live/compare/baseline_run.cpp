#include "engine/live/compare/baseline_run.h"

#include <utility>

namespace lw {

void BaselineRun::set_baseline(std::optional<Request> baseline) {
    baseline_ = std::move(baseline);
    duel_.reset();
    supervisor_.reset();
    is_awaited_ = false;
    was_killed_ = false;
}

std::optional<ComparedResult> BaselineRun::begin(Entrant current, const InputStore& inputs,
                                                 const std::stop_token& stop) {
    const Request baseline = *std::exchange(baseline_, std::nullopt);
    const std::shared_ptr<const LoweredResult> lowered = current.lowered;
    try {
        duel_.emplace(prepare_rival(options_, baseline, *lowered, inputs, stop), std::move(current));
    } catch (const VersionFailed& failed) {
        ComparedResult compared = failed_comparison(failed, true);
        compared.revision = lowered->revision;
        compared.after.lowered = lowered;
        return compared;
    }
    supervisor_.emplace(options_.worker_program, static_cast<double>(options_.time_limit.count()),
                        options_.memory_limit);
    return std::nullopt;
}

void BaselineRun::proceed() {
    if (duel_ && !is_awaited_) {
        duel_->next().assign_turn(*supervisor_, Duel::turn_length);
        is_awaited_ = true;
    }
}

std::optional<ComparedResult> BaselineRun::take(const Supervisor::Event& event) {
    std::optional<ComparedResult> result = outcome_of(event);
    if (result && result->settled) {
        set_baseline(std::nullopt);
    }
    return result;
}

std::optional<ComparedResult> BaselineRun::outcome_of(const Supervisor::Event& event) {
    try {
        const TurnEnd end = read_turn_event(event, duel_->next(), options_, was_killed_);
        is_awaited_ = !end.is_over;
        return end.figures != nullptr ? duel_->take(*end.figures) : std::nullopt;
    } catch (const VersionFailed& failed) {
        return duel_->end_with(failed);
    }
}

void BaselineRun::interrupt() {
    duel_.reset();
    is_awaited_ = false;
    if (supervisor_) {
        supervisor_->kill_worker();
    }
}

} // namespace lw
