#include "engine/analysis/order/dependences.h"

#include <unordered_map>

namespace lw {
namespace {

/// For each event, the next store to its element of memory.
std::vector<EventId> overwriters_in(const Trace& trace) {
    std::vector<EventId> next(trace.events.size());
    std::unordered_map<int64_t, EventId> latest;
    for (EventId id{0}; id.index < std::ssize(trace.events); id.index++) {
        const Trace::Event& event = trace[id];
        if (!event.room) {
            continue;
        }
        EventId& before = latest[int64_t{event.room.index} << 32 | static_cast<uint32_t>(event.offset)];
        if (before) {
            next[before.index] = id;
        }
        before = id;
    }
    return next;
}

} // namespace

void for_each_dependence(const Trace& trace, const std::function<void(const TracedDependence&)>& visit) {
    using Kind = TracedDependence::Kind;
    const std::vector<EventId> overwriters = overwriters_in(trace);
    for (EventId id{0}; id.index < std::ssize(trace.events); id.index++) {
        for (const Trace::Read& read : trace.reads_of(id)) {
            if (!read.from) {
                continue;
            }
            visit({Kind::Flow, read.from, id, read.cell});
            if (const EventId next = overwriters[read.from.index]; next && next != id) {
                visit({Kind::Anti, id, next, read.cell});
            }
        }
        if (const EventId next = overwriters[id.index]) {
            visit({Kind::Output, id, next, trace[id].cell});
        }
    }
}

} // namespace lw
