#pragma once

#include "engine/analysis/playback/recording/draft.h"

#include <array>
#include <unordered_map>

namespace lw::tracing {

/// Knows of each element in memory which store wrote it, and so which point it holds, however its buffer is folded,
/// hoisted or shared. It keeps the draft's rooms, and says when values are lost.
class Memories {
public:
    /// One buffer, from its Allocate to its Free.
    struct Memory {
        /// For each element: an EventId, or `unwritten`, or below that a point that was read without being written.
        std::vector<int32_t> sources;
        const std::byte* lowest = nullptr;
        int element_bytes = 1;
        /// Its coordinates are the algorithm's own.
        bool is_direct = false;
        /// Absent while it is no grid's. Buffers that take turns in shared memory get a room each.
        RoomId room;
        Trace::Room description;
        /// By MemorySide.
        std::array<bool, 2> is_stale{};

        int32_t offset_of(const std::byte* element) const {
            return static_cast<int32_t>((element - lowest) / element_bytes);
        }
    };

    Memories(Draft& draft, int64_t most_held) : draft_(draft), most_held_(most_held) {}

    /// Throws TraceTooLarge unless so many more elements may be held.
    void require_space(int64_t count) const;
    /// `room` needs only its grid, if it has one, its home, thread and folds.
    Memory& open(const Buffer& buffer, Trace::Room room, bool is_direct);
    void close(const Buffer& buffer);
    Memory& of(const Buffer& buffer) { return memories_.at(buffer.data()); }

    /// The room in which a store to this grid lands.
    RoomId room_for(Memory& memory, GridId grid);
    void write(Memory& memory, int32_t offset, EventId event);
    Trace::Read read(Memory& memory, const std::byte* element, std::span<const int64_t> coordinates);

private:
    static constexpr int32_t unwritten = -1;

    void vacate(Memory& memory);
    void lose(int32_t source);

    Draft& draft_;
    int64_t most_held_;
    int64_t held_ = 0;
    std::unordered_map<const std::byte*, Memory> memories_;
};

} // namespace lw::tracing
