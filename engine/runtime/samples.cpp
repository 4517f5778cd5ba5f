#include "engine/runtime/samples.h"

#include <algorithm>
#include <map>

namespace lw {

void DeviceTimes::add(const DeviceTimes& more) {
    if (more.device.empty()) {
        return;
    }
    device = more.device;
    is_software = more.is_software;
    runs += more.runs;
    for (const Entry& entry : more.entries) {
        const auto place = std::ranges::lower_bound(entries, entry.stmt, std::less(), &Entry::stmt);
        if (place == entries.end() || place->stmt != entry.stmt) {
            entries.insert(place, entry);
        } else {
            place->count += entry.count;
            place->ms += entry.ms;
            place->bytes += entry.bytes;
        }
    }
}

void Samples::add(const Samples& more) {
    std::map<std::pair<StmtId, ExprId>, int64_t> pooled;
    counts.insert(counts.end(), more.counts.begin(), more.counts.end());
    for (const Count& each : counts) {
        pooled[{each.stmt, each.expr}] += each.count;
    }
    counts.clear();
    for (const auto& [where, count] : pooled) {
        counts.push_back({where.first, where.second, count});
    }
    idle += more.idle;
    unattributed += more.unattributed;
    total += more.total;
    threads = more.threads;
    on_device.add(more.on_device);
}

} // namespace lw
