#pragma once

#include "engine/live/compare/entrant.h"

#include <random>

namespace lw {

/// An entrant, and how it has done so far.
struct Racer {
    Entrant entrant;
    /// One for each round that it has finished.
    std::vector<double> ms;
    /// Once this is set, it takes no more turns.
    std::shared_ptr<const FailedResult> failure;
};

/// Measures any number of versions in turns, in a worker of its own, so that one that crashes or does not end costs
/// only itself. Every call blocks, and throws Cancelled once `stop` is set. It must stay on the thread that made it.
class Racetrack {
public:
    Racetrack(const SessionOptions& options, const std::stop_token& stop);

    /// As `prepare_entrant` and `prepare_rival`.
    Entrant enter(const Request& request);
    Entrant enter_against(const Request& request, const Entrant& current);

    /// Throws VersionFailed.
    TurnReply take_turn(const Entrant& entrant, TurnLength length);
    /// Notes the time or the failure.
    void take_turn(Racer& racer, TurnLength length);
    /// One turn for each, in an order of chance. `judge_totals` takes the times of any two that ran the same rounds.
    void run_round(std::span<Racer> racers, TurnLength length);

private:
    SessionOptions options_;
    std::stop_token stop_;
    InputStore inputs_;
    Supervisor supervisor_;
    Descriptor bell_;
    std::stop_callback<std::function<void()>> ring_;
    std::minstd_rand random_{std::random_device()()};
};

} // namespace lw
