#pragma once

#include "engine/analysis/playback/trace.h"
#include "engine/runtime/buffer.h"

#include <stdexcept>
#include <stop_token>

namespace lw {

struct Lowered;
struct Pipeline;

/// What keeps a trace within a few seconds and a few hundred megabytes.
struct TraceLimits {
    /// Guarded points count too. No more GPU threads may be launched either.
    int64_t stores = 2'000'000;
    int64_t reads = 16'000'000;
    /// Of all grids together, and the elements that are in memory at once.
    int64_t cells = 16'000'000;
    /// About one for each statement and each operation.
    int64_t steps = 600'000'000;
    int64_t rooms = 1'000'000;

    TraceLimits divided_by(int64_t by) const { return {stores / by, reads / by, cells / by, steps / by, rooms / by}; }
};

/// A limit is passed. The message goes on from "it", as in "makes more than 2 M stores".
struct TraceTooLarge : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct TraceOptions {
    /// How many share the turns of a parallel loop, and how many blocks of a kernel run at once.
    int threads = 4;
    TraceLimits limits;
    /// How many stores are expected, to make room for them at once.
    int64_t foreseen_stores = 0;
    std::stop_token stop;
};

/// Runs a program that was lowered with witnesses, and leaves its results in the outputs.
/// Throws TraceTooLarge, RunError, Cancelled and InternalError.
Trace record_trace(const Pipeline& pipeline, const Lowered& lowered, const Arguments& arguments,
                   const TraceOptions& options = {});

} // namespace lw
