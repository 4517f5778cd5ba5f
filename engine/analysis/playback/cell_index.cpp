#include "engine/analysis/playback/cell_index.h"

#include "engine/base/cancel.h"

#include <algorithm>
#include <numeric>

namespace lw {
namespace {

/// A counting sort. `for_each_pair` calls its argument with each cell and event, in the order of time.
template <typename ForEachPair>
void sort_by_cell(int32_t cell_count, const ForEachPair& for_each_pair, std::vector<int32_t>& starts,
                  std::vector<EventId>& events) {
    starts.assign(cell_count + 1, 0);
    for_each_pair([&](CellId cell, EventId) { starts[cell.index + 1]++; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    events.resize(starts.back());
    std::vector<int32_t> next = starts;
    for_each_pair([&](CellId cell, EventId event) { events[next[cell.index]++] = event; });
}

} // namespace

CellIndex::CellIndex(const Trace& trace, const std::stop_token& stop) {
    const auto count = static_cast<int32_t>(trace.events.size());
    const auto each_store = [&](const auto& visit) {
        for (EventId event{0}; event.index < count; event.index++) {
            if (trace[event].cell) {
                visit(trace[event].cell, event);
            }
        }
    };
    const auto each_read = [&](const auto& visit) {
        for (EventId event{0}; event.index < count; event.index++) {
            throw_if_stopped(stop);
            for (const Trace::Read& read : trace.reads_of(event)) {
                if (read.cell) {
                    visit(read.cell, event);
                }
            }
        }
    };
    sort_by_cell(trace.cell_count, each_store, stores_.starts, stores_.events);
    sort_by_cell(trace.cell_count, each_read, readers_.starts, readers_.events);

    std::vector<Tick> needed(count, -1);
    for (EventId event{0}; event.index < count; event.index++) {
        for (const Trace::Read& read : trace.reads_of(event)) {
            if (read.from) {
                needed[read.from.index] = trace[event].tick;
            }
        }
    }
    pasts_.reserve(stores_.events.size());
    for (CellId cell{0}; cell.index < trace.cell_count; cell.index++) {
        throw_if_stopped(stop);
        add_pasts(trace, cell, needed);
    }
}

void CellIndex::add_pasts(const Trace& trace, CellId cell, std::vector<Tick>& needed) {
    const std::span<const EventId> stores = stores_of(cell);
    // A point that is stored again in the same place, as in a shifted tile, is needed for as long as that store is.
    for (size_t at = stores.size(); at-- > 0;) {
        const Trace::Event& store = trace[stores[at]];
        const auto next = std::ranges::equal_range(stores.subspan(at + 1), store.lost, {},
                                                   [&](EventId event) { return trace[event].tick; });
        const auto heir = std::ranges::find(next, store.room, [&](EventId event) { return trace[event].room; });
        if (store.room && heir != next.end()) {
            needed[stores[at].index] = std::max(needed[stores[at].index], needed[heir->index]);
        }
    }

    Past past;
    for (const EventId id : stores) {
        const Trace::Event& event = trace[id];
        if (event.tail != Trace::Tail::Guarded) {
            past.latest = id;
            past.stores++;
            past.repeats += event.repeats > 0;
            past.needed = std::max(past.needed, needed[id.index]);
            past.lost = std::max(past.lost, event.lost);
        } else if (past.stores == 0) {
            past.latest = id;
        }
        pasts_.push_back(past);
    }
}

CellIndex::Past CellIndex::past_of(CellId cell, EventId end) const {
    const std::span<const EventId> stores = stores_of(cell);
    const auto count = std::ranges::lower_bound(stores, end) - stores.begin();
    return count == 0 ? Past{} : pasts_[stores_.starts[cell.index] + count - 1];
}

std::span<const EventId> CellIndex::Lists::of(CellId cell) const {
    return std::span(events).subspan(starts[cell.index], starts[cell.index + 1] - starts[cell.index]);
}

} // namespace lw
