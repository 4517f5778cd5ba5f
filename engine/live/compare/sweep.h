#pragma once

#include "engine/live/compare/change.h"
#include "engine/live/session.h"
#include "engine/pipeline/schedule/move.h"

#include <stop_token>

namespace lw {

/// One value of a factor, or one size.
struct SweepPoint {
    enum class State : uint8_t { Waiting, Measured, Illegal };

    /// For the axis: the factor, or the number of points of the output.
    double value = 0;
    /// "64", "2 * lanes", "1920 × 1080".
    std::string label;
    /// What is measured. To take the point, take its text or its size.
    Request request;

    State state = State::Waiting;
    /// Of one that is Illegal: why it does not compile or run.
    std::string problem;
    double run_ms = 0;
    /// The quartiles of its turns.
    double low_ms = 0;
    double high_ms = 0;
    /// Of the first output, for the time per point.
    int64_t output_points = 0;
    /// From the best point to this one, once a sweep of a factor is settled.
    std::optional<TimeChange> against_best;
};

struct Sweep {
    enum class Kind : uint8_t { Factor, Size };

    Kind kind = Kind::Factor;
    /// In the order of their values.
    std::vector<SweepPoint> points;
    /// The fastest; of sizes, the fastest per point.
    std::optional<size_t> best;
    /// From 0 to 1.
    double progress = 0;
    bool settled = false;
};

/// The factor of a split, a tile, a vector or the like.
struct SweepFactor {
    /// "output: split x by 256", "grey: vectorize x by 2 * lanes".
    std::string label;
    /// As for `Move::SetFactor`.
    StageName stage;
    std::string loop;
    /// The argument, as it is written.
    Span span;
    int64_t value = 1;
    /// A range round the value, which keeps the factor as symbolic as it is.
    std::vector<int64_t> suggested;
};

/// In the order of the text, each argument once. It tries nothing, so it is quick.
std::vector<SweepFactor> sweep_factors(const LoweredResult& version);
/// Writes each value into the text as `Move::SetFactor` does, which is no job for the window's thread. A value that
/// cannot be written is Illegal from the start. Throws Cancelled.
Sweep plan_factor_sweep(const LoweredResult& version, const SweepFactor& factor, std::span<const int64_t> values,
                        const std::stop_token& stop = {});

/// From `first` to `last`: doubling if `step` is 0, else by adding it. It has at most 64 values.
std::vector<int64_t> sweep_values(int64_t first, int64_t last, int64_t step = 0);

/// Each value takes the place of the bytes `number` of one of the request's files. With the span of the 2 in `2 *
/// lanes`, the factor stays symbolic. Throws DataError if the span is not in the text.
Sweep plan_factor_sweep(const Request& request, const SourceFile& file, Span number, std::span<const int64_t> values);
Sweep plan_size_sweep(const Request& request, std::span<const Shape> sizes);
/// `count` sizes from `smallest` to `largest`, evenly spaced on a logarithmic scale. Both have the same dimensions.
std::vector<Shape> sizes_between(const Shape& smallest, const Shape& largest, int count);

/// Measures each point briefly and then all in turns, in a worker of its own. It blocks, and calls `progress` on the
/// same thread after each step. When it is stopped, it gives what it has, unsettled.
Sweep run_sweep(const SessionOptions& options, Sweep plan, const std::stop_token& stop = {},
                const std::function<void(const Sweep&)>& progress = {});

} // namespace lw
