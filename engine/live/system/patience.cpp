#include "engine/live/system/patience.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

namespace lw {
namespace {

/// The kernel's `sched_attr`, whose header cannot stand beside glibc's.
struct SchedulingAttributes {
    uint32_t size = sizeof(SchedulingAttributes);
    uint32_t policy = SCHED_OTHER;
    uint64_t flags = 0;
    int32_t nice = 0;
    uint32_t priority = 0;
    uint64_t slice_ns = 0;
    uint64_t deadline_ns = 0;
    uint64_t period_ns = 0;
};

} // namespace

void give_way_to_waking_threads() {
    // A thread that wakes interrupts one that has asked for a longer slice than its own, which is 3 ms at most.
    const SchedulingAttributes attributes{.nice = getpriority(PRIO_PROCESS, 0), .slice_ns = 8'000'000};
    if (sched_getscheduler(0) == SCHED_OTHER) {
        syscall(SYS_sched_setattr, 0, &attributes, 0);
    }
}

} // namespace lw
