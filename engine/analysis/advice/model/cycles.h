#pragma once

#include "engine/analysis/advice/model/memory_map.h"

namespace lw::advising {

/// What the accesses of one stage to one buffer cost beyond the ordinary.
struct Toll {
    BufferId buffer;
    double cycles = 0;
    /// These tell of the one that costs most.
    double largest = 0;
    Span span;
    bool is_store = false;
    /// How many bytes lie between lanes, turns or threads. 0 if that is not constant.
    double step = 0;
    /// Of a jump: the Loop that makes it.
    PlaceId loop;
};

using Tolls = std::map<BufferId, Toll>;

double total_of(const Tolls& tolls);
/// Null if there are none.
const Toll* heaviest(const Tolls& tolls);

/// Where the time of one stage would go in one run, on one thread.
struct StageCycles {
    /// Arithmetic, dense accesses and loops, and how much of that is on vectors.
    double work = 0;
    double vector_work = 0;
    /// For the turn before, in a reduction or a scan.
    double waiting = 0;
    double spills = 0;
    /// Gathers and scatters that a schedule could avoid.
    Tolls lanes;
    /// Innermost loops that go to another cache line in each turn.
    Tolls jumps;
    /// Threads of a device whose neighbours are far away in memory.
    Tolls uncoalesced;
    /// Bytes from beyond the first cache.
    std::map<BufferId, double> memory;

    /// The Point that stores most often.
    PlaceId point;
    double point_stores = 0;
    /// In the reduction loop that runs most: the registers of sums that it keeps, and all that it needs.
    double accumulators = 0;
    double registers = 0;

    /// What the cores or the device's threads share out among them, and what they do not.
    double computing() const;
    double traffic() const;
};

/// For each definition that runs, by a walk over the lowered program.
std::map<StageId, StageCycles> count_cycles(const Evidence& evidence, const MemoryMap& memory);

} // namespace lw::advising
