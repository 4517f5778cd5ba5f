#include "engine/analysis/playback/room_index.h"

#include <algorithm>
#include <bit>

namespace lw {
namespace {

std::vector<RoomIndex::Level> memory_levels(const Trace& trace, std::span<const RoomId> rooms) {
    std::vector<std::pair<Tick, int64_t>> changes;
    for (const RoomId id : rooms) {
        const Trace::Room& room = trace[id];
        if (room.home != Trace::Room::Home::Callers && room.from < room.until) {
            changes.emplace_back(room.from, room.bytes);
            changes.emplace_back(room.until, -room.bytes);
        }
    }
    // What a tick frees comes before what it allocates.
    std::ranges::sort(changes);

    std::vector<RoomIndex::Level> levels;
    RoomIndex::Level level;
    for (const auto& [tick, bytes] : changes) {
        level = {tick, level.live_bytes + bytes, std::max(level.peak_bytes, level.live_bytes + bytes)};
        if (!levels.empty() && levels.back().tick == tick) {
            levels.pop_back();
        }
        levels.push_back(level);
    }
    return levels;
}

} // namespace

RoomIndex::RoomIndex(const Trace& trace, std::vector<RoomId> rooms)
    : rooms_(std::move(rooms)), tree_(2 * std::bit_ceil(rooms_.size())), levels_(memory_levels(trace, rooms_)) {
    const size_t leaves = tree_.size() / 2;
    for (size_t at = 0; at < rooms_.size(); at++) {
        tree_[leaves + at] = {trace[rooms_[at]].from, trace[rooms_[at]].until};
    }
    for (size_t node = leaves; node-- > 1;) {
        const Lives left = tree_[2 * node];
        const Lives right = tree_[2 * node + 1];
        tree_[node] = {std::min(left.from, right.from), std::max(left.until, right.until)};
    }
}

RoomIndex::Level RoomIndex::level_at(Tick tick) const {
    const auto after = std::ranges::upper_bound(levels_, tick, {}, &Level::tick);
    return after == levels_.begin() ? Level{} : after[-1];
}

} // namespace lw
