#include "engine/analysis/playback/recording/memories.h"

#include "engine/analysis/figures.h"

#include <fmt/format.h>

#include <algorithm>

namespace lw::tracing {

void Memories::require_space(int64_t count) const {
    if (held_ + count > most_held_) {
        throw TraceTooLarge(
            fmt::format("holds more than {} values in memory", amount_text(static_cast<double>(most_held_))));
    }
}

Memories::Memory& Memories::open(const Buffer& buffer, Trace::Room room, bool is_direct) {
    int64_t lowest = 0;
    int64_t highest = 0;
    bool is_empty = false;
    for (const auto& [min, extent, stride] : buffer.dimensions()) {
        is_empty |= extent <= 0;
        (stride < 0 ? lowest : highest) += (extent - 1) * stride;
        if (is_direct) {
            room.region.push_back({{}, static_cast<int32_t>(min), static_cast<int32_t>(std::max<int64_t>(extent, 0))});
        }
        if (room.home == Trace::Room::Home::Callers) {
            room.strides.push_back(stride);
        }
    }
    const int64_t count = is_empty ? 0 : highest - lowest + 1;
    require_space(count);
    held_ += count;
    const int bytes = buffer.type().bytes();
    room.bytes = count * bytes;
    Memory& memory = memories_[buffer.data()];
    memory = {.sources = std::vector(count, unwritten),
              .lowest = buffer.data() + (is_empty ? 0 : lowest * bytes),
              .element_bytes = bytes,
              .is_direct = is_direct,
              .description = std::move(room)};
    if (memory.description.grid) {
        room_for(memory, memory.description.grid);
    }
    return memory;
}

void Memories::close(const Buffer& buffer) {
    Memory& memory = of(buffer);
    vacate(memory);
    held_ -= std::ssize(memory.sources);
    memories_.erase(buffer.data());
}

RoomId Memories::room_for(Memory& memory, GridId grid) {
    if (memory.room && memory.description.grid == grid) {
        return memory.room;
    }
    vacate(memory);
    std::vector<Trace::Room>& rooms = draft_.trace.rooms;
    memory.description.grid = grid;
    memory.description.from = draft_.trace.ticks;
    memory.description.until = INT32_MAX;
    memory.room = {static_cast<int32_t>(rooms.size())};
    rooms.push_back(memory.description);
    return memory.room;
}

void Memories::vacate(Memory& memory) {
    if (!memory.room) {
        return;
    }
    draft_.trace.rooms[memory.room.index].until = draft_.trace.ticks;
    for (int32_t& source : memory.sources) {
        lose(std::exchange(source, unwritten));
    }
}

void Memories::lose(int32_t source) {
    if (source >= 0) {
        draft_.trace.events[source].lost = draft_.trace.ticks;
    }
}

void Memories::write(Memory& memory, int32_t offset, EventId event) {
    lose(std::exchange(memory.sources[offset], event.index));
}

Trace::Read Memories::read(Memory& memory, const std::byte* element, std::span<const int64_t> coordinates) {
    int32_t& source = memory.sources[memory.offset_of(element)];
    if (source >= 0) {
        return {draft_.trace.events[source].cell, {source}};
    }
    if (source == unwritten && memory.is_direct) {
        const std::vector<int32_t> point(coordinates.begin(), coordinates.end());
        source = unwritten - 1 - draft_.add_point(memory.description.grid, point);
    }
    return {{unwritten - 1 - source}, {}};
}

} // namespace lw::tracing
