#include "engine/live/compare/racetrack.h"

#include "engine/base/cancel.h"

#include <sys/eventfd.h>

#include <algorithm>
#include <numeric>

namespace lw {

Racetrack::Racetrack(const SessionOptions& options, const std::stop_token& stop)
    : options_(options), stop_(stop), inputs_(options.read_data, options.generate_input),
      supervisor_(options.worker_program, static_cast<double>(options.time_limit.count()), options.memory_limit),
      bell_(eventfd(0, EFD_CLOEXEC)), ring_(stop, [this] { eventfd_write(bell_.get(), 1); }) {}

Entrant Racetrack::enter(const Request& request) {
    return prepare_entrant(options_, request, inputs_, stop_);
}

Entrant Racetrack::enter_against(const Request& request, const Entrant& current) {
    return prepare_rival(options_, request, *current.lowered, inputs_, stop_);
}

TurnReply Racetrack::take_turn(const Entrant& entrant, TurnLength length) {
    throw_if_stopped(stop_);
    entrant.assign_turn(supervisor_, length);
    for (bool was_killed = false;;) {
        const Supervisor::Event event = supervisor_.wait(bell_.get());
        throw_if_stopped(stop_);
        const TurnEnd end = read_turn_event(event, entrant, options_, was_killed);
        if (end.figures != nullptr) {
            return *end.figures;
        }
        if (end.is_over) {
            entrant.assign_turn(supervisor_, length);
        }
    }
}

void Racetrack::take_turn(Racer& racer, TurnLength length) {
    try {
        if (!racer.failure) {
            racer.ms.push_back(take_turn(racer.entrant, length).ms);
        }
    } catch (const VersionFailed& failed) {
        racer.failure = failed.failure;
    }
}

void Racetrack::run_round(std::span<Racer> racers, TurnLength length) {
    std::vector<size_t> order(racers.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random_);
    for (const size_t index : order) {
        take_turn(racers[index], length);
    }
}

} // namespace lw
