#pragma once

#include "engine/analysis/playback/cache_model.h"

#include <memory>

namespace lw::board {

/// The worst that has befallen each cell in the cache, up to any tick.
class ReuseFacts {
public:
    struct Worst {
        /// The longest reuse distance of its reads and stores, or -1 if none of them had one.
        int32_t distance = -1;
        /// One of them was the first touch of its line.
        bool first_touch = false;
    };

    ReuseFacts(const Trace& trace, std::shared_ptr<const ReuseDistances> distances);

    const ReuseDistances* source() const { return distances_.get(); }
    Worst until(CellId cell, Tick tick) const;

private:
    /// An access that was worse than all of its cell's before it.
    struct Record {
        Tick tick = 0;
        Worst worst;
        int32_t before = -1;
    };

    void note(CellId cell, Tick tick, int32_t distance);

    std::shared_ptr<const ReuseDistances> distances_;
    std::vector<Record> records_;
    /// For each cell, an index into `records_`, or -1.
    std::vector<int32_t> last_;
};

} // namespace lw::board
