#pragma once

#include "engine/live/compiler.h"
#include "engine/live/worker/lookout.h"
#include "engine/live/worker/protocol.h"

#include <functional>
#include <list>
#include <random>

namespace lw {

/// The worker's part in measuring versions in turns. Each turn gets an executable and memory of its own, so that a
/// lucky placement shows as noise between turns and not as a difference between versions.
class TurnTaker {
public:
    /// `between_runs` may throw to end a turn.
    TurnTaker(Compiler& compiler, Surroundings& surroundings, std::function<void()> between_runs)
        : compiler_(compiler), lookout_(surroundings), between_runs_(std::move(between_runs)) {}

    /// Throws Cancelled. Any other failure is in the reply.
    TurnReply take(const TurnTask& task, const std::stop_token& stop);

private:
    struct Known {
        Recipe recipe;
        std::shared_ptr<Program> program;
        int32_t shared_expressions = 0;
    };

    const Known& known(const TurnTask& task, const std::stop_token& stop);
    TurnReply run_displaced(const Known& version, const TurnTask& task, const std::stop_token& stop);
    TurnReply run(const Known& version, const TurnTask& task, const std::stop_token& stop);

    Compiler& compiler_;
    TurnLookout lookout_;
    std::function<void()> between_runs_;
    /// The one that ran last comes first.
    std::list<Known> known_;
    std::minstd_rand random_{std::random_device()()};
};

} // namespace lw
