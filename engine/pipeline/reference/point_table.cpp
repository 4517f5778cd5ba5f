#include "engine/pipeline/reference/point_table.h"

#include <algorithm>

namespace lw {

size_t PointTable::slot_of(std::span<const int64_t> point) const {
    uint64_t hash = 0;
    for (const int64_t coordinate : point) {
        hash = (hash + static_cast<uint64_t>(coordinate)) * 0x9E3779B97F4A7C15;
        hash ^= hash >> 29;
    }
    for (;; hash++) {
        const size_t slot = hash & (slots_.size() - 1);
        if (slots_[slot] == 0 ||
            std::equal(point.begin(), point.end(), coordinates_.data() + (slots_[slot] - 1) * point.size())) {
            return slot;
        }
    }
}

std::optional<size_t> PointTable::find(std::span<const int64_t> point) const {
    const uint32_t held = slots_[slot_of(point)];
    return held == 0 ? std::nullopt : std::optional<size_t>(held - 1);
}

size_t PointTable::add(std::span<const int64_t> point) {
    if (count_ >= slots_.size() / 2) {
        slots_.assign(slots_.size() * 4, 0);
        for (uint32_t number = 0; number < count_; number++) {
            slots_[slot_of(std::span(coordinates_).subspan(number * point.size(), point.size()))] = number + 1;
        }
    }
    coordinates_.insert(coordinates_.end(), point.begin(), point.end());
    slots_[slot_of(point)] = count_ + 1;
    return count_++;
}

} // namespace lw
