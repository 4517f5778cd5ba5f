#pragma once

#include "engine/analysis/playback/trace.h"

#include <stop_token>

namespace lw {

/// The stores and the readers of each cell.
class CellIndex {
public:
    /// What the stores of a cell up to some tick come to.
    struct Past {
        /// A guarded one only if there is no other.
        EventId latest;
        int32_t stores = 0;
        int32_t repeats = 0;
        /// The last tick in which one of them is read, and the first in which none is in memory. Several rooms may
        /// hold the point at once, so the latest store alone does not tell.
        Tick needed = -1;
        Tick lost = 0;
    };

    /// Throws Cancelled.
    CellIndex(const Trace& trace, const std::stop_token& stop);

    std::span<const EventId> stores_of(CellId cell) const { return stores_.of(cell); }
    std::span<const EventId> readers_of(CellId cell) const { return readers_.of(cell); }
    /// Of the events before `end`.
    Past past_of(CellId cell, EventId end) const;

private:
    /// One list for each cell, end to end.
    struct Lists {
        std::vector<int32_t> starts;
        std::vector<EventId> events;

        std::span<const EventId> of(CellId cell) const;
    };

    void add_pasts(const Trace& trace, CellId cell, std::vector<Tick>& needed);

    Lists stores_;
    Lists readers_;
    /// One for each of `stores_.events`.
    std::vector<Past> pasts_;
};

} // namespace lw
