#pragma once

#include "engine/analysis/playback/trace.h"

namespace lw {

/// Some rooms of a trace, by the ticks in which they exist.
class RoomIndex {
public:
    struct Level {
        Tick tick = 0;
        int64_t live_bytes = 0;
        int64_t peak_bytes = 0;
    };

    RoomIndex(const Trace& trace, std::vector<RoomId> rooms);

    /// The caller's rooms count as none.
    Level level_at(Tick tick) const;

    /// Whether `test` holds for a room that exists in the tick. They are tried in the order of their allocation.
    template <typename Test>
    bool any_at(Tick tick, const Test& test) const {
        return any_under(1, tick, test);
    }

private:
    /// The ticks that hold the lives of all rooms under a node.
    struct Lives {
        Tick from = INT32_MAX;
        Tick until = 0;
    };

    template <typename Test>
    bool any_under(size_t node, Tick tick, const Test& test) const {
        if (tick < tree_[node].from || tick >= tree_[node].until) {
            return false;
        }
        const size_t leaves = tree_.size() / 2;
        return node >= leaves ? test(rooms_[node - leaves])
                              : any_under(2 * node, tick, test) || any_under(2 * node + 1, tick, test);
    }

    std::vector<RoomId> rooms_;
    /// A binary tree with its root at 1, whose second half stands for the rooms.
    std::vector<Lives> tree_;
    /// One for each tick in which the bytes change.
    std::vector<Level> levels_;
};

} // namespace lw
