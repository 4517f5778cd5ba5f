#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lw {

/// One level of this machine's caches for data.
struct CacheLevel {
    /// "L1", "L2", "L3".
    std::string name;
    int64_t bytes = 0;
};

/// As the system reports them, smallest first. Empty if it reports none.
const std::vector<CacheLevel>& host_caches();
/// The smallest that holds so many bytes, or null.
const CacheLevel* cache_that_holds(const std::vector<CacheLevel>& caches, double bytes);

/// The most that our own generated code was measured to reach on this machine, with all threads at work.
struct MachinePeaks {
    int threads = 1;
    /// Of 32-bit floats, one for each lane. A fused multiply-add is two.
    double operations_per_second = 0;
    /// Loads and stores of data that lie in the first cache, and of data that fit no cache.
    double cache_bytes_per_second = 0;
    double memory_bytes_per_second = 0;
};

} // namespace lw
