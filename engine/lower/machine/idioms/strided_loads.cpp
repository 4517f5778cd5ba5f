#include "engine/lower/machine/idioms/strided_loads.h"

#include <algorithm>
#include <map>

namespace lw::machine {

namespace {

/// The Loads differ only in their displacements, and all run if one does.
void share_among(const Unit& unit, const std::vector<Value>& loads, std::unordered_map<Value, Window>& windows) {
    const auto start_of = [&](Value load) { return unit.instructions[load].displacement; };
    const auto [lowest, highest] = std::ranges::minmax(loads, {}, start_of);
    const int64_t stride = unit.instructions[lowest].payload;
    const int64_t first_start = start_of(lowest);
    const int64_t last_start = start_of(highest) - (stride - 1);
    if (last_start < first_start) {
        return;
    }
    std::map<int64_t, Value> leaders;
    for (const Value load : loads) {
        const int64_t start = std::min(start_of(load) - (start_of(load) - first_start) % stride, last_start);
        windows[load] = {leaders.try_emplace(start, load).first->second, static_cast<int>(start_of(load) - start)};
    }
}

} // namespace

bool is_worth_shuffling(int64_t stride, int lanes) {
    return stride != 0 && std::abs(stride) <= std::clamp(lanes / 2, 4, 8);
}

std::unordered_map<Value, Window> shared_windows(const Unit& unit) {
    std::unordered_map<Value, Window> windows;
    // By memory, pointer, stride and lanes.
    std::map<std::tuple<int32_t, Value, int64_t, int>, std::vector<Value>> groups;
    const auto close_groups = [&](const auto& is_over) {
        std::erase_if(groups, [&](const auto& group) {
            const bool closes = is_over(std::get<0>(group.first));
            if (closes) {
                share_among(unit, group.second, windows);
            }
            return closes;
        });
    };
    for (Value at = 0; at < std::ssize(unit.instructions); ++at) {
        const Instruction& each = unit.instructions[at];
        if (each.has_effect()) {
            close_groups([&](int32_t memory) { return !each.writes() || memory == each.memory; });
        } else if (each.code == Code::Load && each.operands.size() == 1 && each.payload > 1 && each.type.is_vector() &&
                   !each.type.is_bool() && is_worth_shuffling(each.payload, each.type.lanes)) {
            groups[{each.memory, each.operands[0], each.payload, each.type.lanes}].push_back(at);
        }
    }
    close_groups([](int32_t /*memory*/) { return true; });
    return windows;
}

} // namespace lw::machine
