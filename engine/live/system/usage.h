#pragma once

#include <filesystem>
#include <vector>

namespace lw {

/// The kernel's running totals of processor time. What it does not tell stays zero.
struct Usage {
    double wall_ms = 0;
    /// Those that this process may use.
    int cores = 0;
    /// Summed over those cores: they ran anything at all, and a hypervisor kept them from it.
    double busy_ms = 0;
    double stolen_ms = 0;
    /// Summed over this process's threads: they ran, and they were ready but had no core.
    double ran_ms = 0;
    double waited_ms = 0;
    /// The part of the waiting that a control group's limit enforced.
    double throttled_ms = 0;
    /// All threads of the process that started this one.
    double parent_ms = 0;
};

Usage usage_now();
/// As in a Usage, but cheap enough to ask between two runs. Threads that are running are counted up to their last tick.
double parent_cpu_ms();

/// The part of a Usage that comes from the files `proc` and `sys` under `root`.
Usage read_usage(const std::filesystem::path& root, const std::vector<int>& cores);

} // namespace lw
