#pragma once

#include "engine/analysis/playback/trace.h"

namespace lw {

/// Where the rooms of a trace would lie in memory, the same in every run. Each starts on a line of its own. A new room
/// takes the smallest freed block that holds it, and of those the one freed last, as an allocator would.
class AddressSpace {
public:
    /// For a guarded event, and for memory of our own that nothing has written.
    static constexpr int64_t nowhere = -1;

    /// The trace must outlive it.
    AddressSpace(const Trace& trace, int32_t line_bytes);

    /// In bytes.
    int64_t address_of(const Trace::Event& store) const;
    int64_t address_of(const Trace::Read& read) const;

private:
    /// Memory that holds values before the run stores any.
    struct Given {
        /// Of the grid's first cell, if the grid has such memory.
        std::optional<int64_t> address;
        /// In bytes.
        std::vector<int64_t> strides;
    };

    int64_t take(int64_t bytes);
    Given place_given(const Trace::Grid& grid, std::span<const Trace::Dimension> region, std::vector<int64_t> strides);

    const Trace& trace_;
    int64_t line_bytes_;
    int64_t end_ = 0;
    /// For each room, and for each grid.
    std::vector<int64_t> starts_;
    std::vector<Given> given_;
};

} // namespace lw
