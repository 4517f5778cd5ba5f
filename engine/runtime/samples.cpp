#include "engine/runtime/samples.h"

#include <algorithm>
#include <array>
#include <map>

namespace lw {
namespace {

void add_spots(std::vector<Samples::Spot>& spots, const std::vector<Samples::Spot>& more) {
    std::map<std::array<int32_t, 3>, int64_t> pooled;
    spots.insert(spots.end(), more.begin(), more.end());
    for (const Samples::Spot& spot : spots) {
        pooled[{spot.instance, spot.instruction, spot.position}] += spot.count;
    }
    spots.clear();
    for (const auto& [where, count] : pooled) {
        spots.push_back({where[0], where[1], where[2], count});
    }
}

} // namespace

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
    add_spots(spots, more.spots);
    idle += more.idle;
    unattributed += more.unattributed;
    total += more.total;
    threads = more.threads;
    heap_bytes = std::max(heap_bytes, more.heap_bytes);
    live_bytes = std::max(live_bytes, more.live_bytes);
    stack_bytes = std::max(stack_bytes, more.stack_bytes);
    on_device.add(more.on_device);
}

} // namespace lw
