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

/// Whether a turn is taken again after the worker was lost in it. Being killed is forgiven once, and noted.
bool deserves_another_turn(const WorkerLost& lost, bool& was_killed);
/// What became of an entrant in its turn.
VersionFailed failure_in_turn(const Entrant& entrant, const FailedReply& reply);
VersionFailed failure_in_turn(const Entrant& entrant, const WorkerLost& lost, const SessionOptions& options);

} // namespace lw
