#include "engine/analysis/playback/address_space.h"

#include <map>

namespace lw {

AddressSpace::AddressSpace(const Trace& trace, int32_t line_bytes)
    : trace_(trace), line_bytes_(line_bytes), given_(trace.grids.size()) {
    struct Block {
        int64_t start = 0;
        int64_t bytes = 0;
    };
    std::multimap<Tick, Block> in_use;
    // By size. Of equal ones, the latest stands first.
    std::multimap<int64_t, Block> freed;

    starts_.reserve(trace.rooms.size());
    for (const Trace::Room& room : trace.rooms) {
        if (room.home == Trace::Room::Home::Callers) {
            starts_.push_back(end_);
            given_[room.grid.index] = place_given(trace[room.grid], room.region, room.strides);
            take(starts_.back() + room.bytes - end_);
            continue;
        }
        for (; !in_use.empty() && in_use.begin()->first <= room.from; in_use.erase(in_use.begin())) {
            const Block block = in_use.begin()->second;
            freed.emplace_hint(freed.lower_bound(block.bytes), block.bytes, block);
        }
        Block block;
        if (const auto fitting = freed.lower_bound(room.bytes); fitting != freed.end()) {
            block = freed.extract(fitting).mapped();
        } else {
            block.start = take(room.bytes);
            block.bytes = end_ - block.start;
        }
        starts_.push_back(block.start);
        in_use.emplace(room.until, block);
    }

    for (size_t at = 0; at < trace.grids.size(); at++) {
        const Trace::Grid& grid = trace.grids[at];
        if (!given_[at].address && grid.kind != BufferKind::Internal) {
            given_[at] = place_given(grid, grid.dimensions, {});
        }
    }
}

int64_t AddressSpace::take(int64_t bytes) {
    const int64_t start = end_;
    end_ += (std::max<int64_t>(bytes, 0) + line_bytes_ - 1) / line_bytes_ * line_bytes_;
    return start;
}

AddressSpace::Given AddressSpace::place_given(const Trace::Grid& grid, std::span<const Trace::Dimension> region,
                                              std::vector<int64_t> strides) {
    if (region.size() != grid.dimensions.size()) {
        region = grid.dimensions;
    }
    for (size_t d = strides.size(); d < region.size(); d++) {
        strides.push_back(d == 0 ? 1 : strides[d - 1] * region[d - 1].extent);
    }
    int64_t bytes = grid.type.bytes();
    int64_t first_cell = 0;
    for (size_t d = 0; d < region.size(); d++) {
        strides[d] *= grid.type.bytes();
        const int64_t reach = strides[d] * (region[d].extent - 1);
        bytes += std::abs(reach);
        first_cell += strides[d] * (grid.dimensions[d].min - region[d].min) - std::min<int64_t>(reach, 0);
    }
    return {take(bytes) + first_cell, std::move(strides)};
}

int64_t AddressSpace::address_of(const Trace::Event& store) const {
    if (!store.room) {
        return nowhere;
    }
    return starts_[store.room.index] + int64_t{store.offset} * trace_[trace_[store.room].grid].type.bytes();
}

int64_t AddressSpace::address_of(const Trace::Read& read) const {
    if (read.from) {
        return address_of(trace_[read.from]);
    }
    if (!read.cell) {
        return nowhere;
    }
    const GridId id = trace_.grid_of(read.cell);
    const Given& given = given_[id.index];
    if (!given.address) {
        return nowhere;
    }
    const Trace::Grid& grid = trace_[id];
    int64_t address = *given.address;
    int32_t rest = read.cell.index - grid.first.index;
    for (size_t d = 0; d < grid.dimensions.size(); d++) {
        address += rest % grid.dimensions[d].extent * given.strides[d];
        rest /= grid.dimensions[d].extent;
    }
    return std::max(address, nowhere);
}

} // namespace lw
