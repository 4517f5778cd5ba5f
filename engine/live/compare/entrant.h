#pragma once

#include "engine/live/bindings/input_store.h"
#include "engine/live/session.h"
#include "engine/live/worker/supervisor.h"

namespace lw {

/// A version that is ready to be measured in turns with others.
struct Entrant {
    std::shared_ptr<const LoweredResult> lowered;
    /// Without its length.
    TurnTask task;

    /// Starts a worker unless there is one. Throws std::system_error.
    void assign_turn(Supervisor& supervisor, TurnLength length) const;
};

/// One version is broken or cannot run, which need not end the measuring of others.
struct VersionFailed : std::exception {
    explicit VersionFailed(FailedResult result) : failure(std::make_shared<const FailedResult>(std::move(result))) {}

    std::shared_ptr<const FailedResult> failure;
};

/// Reads, lowers and binds. Entrants from one store share their inputs' memory. Throws VersionFailed and Cancelled.
Entrant prepare_entrant(const SessionOptions& options, const Request& request, InputStore& inputs,
                        const std::stop_token& stop);
/// The same for a version that is to run on the sizes, inputs and scalars of `current`, which came from `inputs`.
Entrant prepare_rival(const SessionOptions& options, const Request& request, const LoweredResult& current,
                      const InputStore& inputs, const std::stop_token& stop);

/// What an event of the worker means for the turn that is under way.
struct TurnEnd {
    bool is_over = false;
    /// They lie in the event. A turn that is over without them is to be taken again.
    const TurnReply* figures = nullptr;
};

/// That the worker is killed is forgiven once, and noted in `was_killed`. Throws VersionFailed.
TurnEnd read_turn_event(const Supervisor::Event& event, const Entrant& entrant, const SessionOptions& options,
                        bool& was_killed);

} // namespace lw
