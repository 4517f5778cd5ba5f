#include "engine/live/system/footprint.h"

#include <fmt/core.h>
#include <jemalloc/jemalloc.h>
#include <sys/resource.h>
#include <unistd.h>

namespace lw {

void lower_priority() {
    // A sixth of a core against one ordinary thread. With less, a busy machine would starve the live loop.
    constexpr int niceness = 7;
    // Linux keeps this for each thread, and the process's id names the first.
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + niceness);
}

void return_spare_memory() {
    mallctl("thread.tcache.flush", nullptr, nullptr, nullptr, 0);
    mallctl(fmt::format("arena.{}.purge", MALLCTL_ARENAS_ALL).c_str(), nullptr, nullptr, nullptr, 0);
}

} // namespace lw
