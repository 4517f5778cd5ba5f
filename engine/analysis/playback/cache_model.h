#pragma once

#include "engine/analysis/playback/trace.h"

#include <memory>
#include <stop_token>

namespace lw {

/// One cache that all threads share. Any line may lie anywhere in it, and the one that was used longest ago goes first.
struct SmallCache {
    int32_t line_bytes = 8;
    int32_t lines = 8;

    bool operator==(const SmallCache&) const = default;
};

/// For each access, how many other lines were touched since its line was last. It misses in a cache that has no more
/// lines than that, so one of these serves caches of every size with its length of line.
struct ReuseDistances {
    /// For the first touch of a line.
    static constexpr int32_t first_touch = INT32_MAX;
    /// For a guarded event, and for a read of our own memory that nothing has written.
    static constexpr int32_t no_access = -1;

    int32_t line_bytes = 0;
    /// Indexed as the trace's reads and events are.
    std::vector<int32_t> of_reads;
    std::vector<int32_t> of_stores;
};

struct Misses {
    int64_t accesses = 0;
    int64_t misses = 0;
    /// Those of the misses that no cache would have spared.
    int64_t first_touches = 0;

    /// Counts an access at that distance, in a cache of so many lines.
    void add(int32_t distance, int32_t lines);
    bool operator==(const Misses&) const = default;
};

/// Each event makes its reads and then its store, at the addresses of an AddressSpace. Throws Cancelled.
ReuseDistances reuse_distances(const Trace& trace, int32_t line_bytes, const std::stop_token& stop = {});
/// Over the whole run, in one grid or else in all.
Misses count_misses(const Trace& trace, const ReuseDistances& distances, int32_t lines, GridId grid = {});

/// The misses up to any tick, at a cost that does not grow with the tick.
class RunningMisses {
public:
    /// The trace must outlive it.
    RunningMisses(const Trace& trace, std::shared_ptr<const ReuseDistances> distances, int32_t lines);

    SmallCache cache() const { return {distances_->line_bytes, lines_}; }
    /// Up to and in the tick.
    Misses until(Tick tick) const;

private:
    void add_events(Misses& misses, size_t from, size_t until) const;

    const Trace& trace_;
    std::shared_ptr<const ReuseDistances> distances_;
    int32_t lines_;
    std::vector<Misses> checkpoints_;
};

} // namespace lw
