#pragma once

// What a lowered program asks of the device, at the current sizes.

#include "engine/analysis/nest.h"
#include "engine/ir/ir.h"

#include <map>
#include <set>

namespace lw {

/// The sizes of one Kernel statement.
Nest::Kernel launch_of(const Ir& ir, StmtId kernel, Evaluator& values);

/// Which Transfers move data, found by following where each buffer is up to date.
class DeviceTraffic {
public:
    DeviceTraffic(const Ir& ir, StmtId program);

    /// Whether it may find its side stale. The others only note who writes next.
    bool copies(StmtId transfer) const { return copying_.contains(transfer); }
    /// Whether a Transfer brings the buffer to that side.
    bool is_used_on(BufferId buffer, MemorySide side) const { return used_.contains({buffer, side}); }
    /// The first Allocate of an internal buffer, if it has one.
    StmtId allocation_of(BufferId buffer) const;
    Nest::Count bytes_of(BufferId buffer, Evaluator& values) const;

private:
    using Copies = std::set<std::pair<BufferId, MemorySide>>;

    /// Takes the copies that may be stale before a statement to those that may be after it.
    void follow(StmtId id, Copies& stale);

    const Ir& ir_;
    std::set<StmtId> copying_;
    Copies used_;
    std::map<BufferId, StmtId> allocations_;
};

} // namespace lw
