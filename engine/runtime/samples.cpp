#include "engine/runtime/samples.h"

#include <map>

namespace lw {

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
}

} // namespace lw
