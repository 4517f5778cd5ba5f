#include "engine/live/steps/story/patches.h"

#include "engine/live/steps/story/telling.h"

#include <map>

namespace lw::walk {
namespace {

using PatchEnd = std::vector<int32_t> Patch::*;

/// How far one end of one dimension moves for a step of each loop. Nothing if no such slopes hold for all patches.
std::optional<std::vector<int64_t>> slopes_of(const Trace& trace, std::span<const Patch> patches, PatchEnd end,
                                              size_t d) {
    const Patch& first = patches.front();
    std::vector<int64_t> slopes(first.turns.size());
    std::vector<bool> is_known(first.turns.size());
    for (const Patch& patch : patches) {
        const auto loop_of = [&](TurnId turn) { return trace[turn].loop; };
        if (!std::ranges::equal(patch.turns, first.turns, {}, loop_of, loop_of)) {
            return std::nullopt;
        }
        const auto moved = [&](size_t i) { return trace[patch.turns[i]].value - trace[first.turns[i]].value; };
        int64_t rest = (patch.*end)[d] - (first.*end)[d];
        for (size_t i = 0; i < slopes.size(); i++) {
            rest -= slopes[i] * moved(i);
        }
        // A loop that is seen to move for the first time takes what the others do not explain.
        for (size_t i = 0; i < slopes.size(); i++) {
            if (!is_known[i] && moved(i) != 0) {
                is_known[i] = true;
                slopes[i] = rest / moved(i);
                rest -= slopes[i] * moved(i);
            }
        }
        if (rest != 0) {
            return std::nullopt;
        }
    }
    return slopes;
}

std::optional<std::string> end_text(const Played& played, std::span<const Patch> patches, PatchEnd end, size_t d) {
    const std::optional<std::vector<int64_t>> slopes = slopes_of(played.trace, patches, end, d);
    if (!slopes) {
        return std::nullopt;
    }
    std::string sum;
    const auto add = [&](int64_t value, const std::string& text) {
        sum += (sum.empty() ? (value < 0 ? "−" : "") : value < 0 ? " − " : " + ") + text;
    };
    int64_t constant = (patches.front().*end)[d];
    for (size_t i = 0; i < slopes->size(); i++) {
        const Trace::Turn& turn = played.trace[patches.front().turns[i]];
        const std::string& name = played.name(played.tree[turn.loop].name);
        if (const int64_t slope = (*slopes)[i]; slope != 0) {
            constant -= slope * turn.value;
            add(slope, std::abs(slope) == 1 ? name : fmt::format("{}·{}", std::abs(slope), name));
        }
    }
    if (constant != 0 || sum.empty()) {
        add(constant, std::to_string(std::abs(constant)));
    }
    return sum;
}

} // namespace

std::vector<Patch> patches_of(const Played& played, FuncId func) {
    const GridId grid = grid_of_func(played.trace, func);
    std::vector<Patch> patches;
    std::map<TurnId, size_t> known;
    for (EventId id{0}; grid && id.index < std::ssize(played.trace.events); id.index++) {
        const Trace::Event& event = played.trace[id];
        if (!event.cell || event.tail == Trace::Tail::Guarded || played.trace.grid_of(event.cell) != grid) {
            continue;
        }
        const std::vector<int32_t> point = played.trace[grid].point_of(event.cell);
        const auto [found, is_new] = known.try_emplace(played.production_around(id), patches.size());
        if (is_new) {
            patches.push_back({{}, point, point});
            for (TurnId turn = found->first; turn; turn = played.trace[turn].parent) {
                patches.back().turns.insert(patches.back().turns.begin(), turn);
            }
        }
        Patch& patch = patches[found->second];
        for (size_t d = 0; d < point.size(); d++) {
            patch.low[d] = std::min(patch.low[d], point[d]);
            patch.high[d] = std::max(patch.high[d], point[d]);
        }
    }
    return patches;
}

std::string size_of(const Patch& patch) {
    std::string size;
    for (size_t d = 0; d < patch.low.size(); d++) {
        size += fmt::format("{}{}", d == 0 ? "" : " × ", patch.high[d] - patch.low[d] + 1);
    }
    return patch.low == patch.high ? "1 point" : size + " points";
}

std::string turns_text(const Played& played, const Patch& patch) {
    std::vector<std::string> values;
    values.reserve(patch.turns.size());
    for (const TurnId turn : patch.turns) {
        values.push_back(fmt::format("{} = {}", played.name(played.tree[played.trace[turn].loop].name),
                                     signed_text(played.trace[turn].value)));
    }
    return list_text(values);
}

std::optional<std::string> region_text(const Played& played, FuncId func, std::span<const Patch> patches) {
    std::vector<std::string> ranges;
    for (size_t d = 0; d < patches.front().low.size(); d++) {
        const std::optional<std::string> low = end_text(played, patches, &Patch::low, d);
        const std::optional<std::string> high = end_text(played, patches, &Patch::high, d);
        if (!low || !high) {
            return std::nullopt;
        }
        ranges.push_back(low == high ? *low : *low + " … " + *high);
    }
    return fmt::format("{}({})", played.name(func), list_text(ranges));
}

} // namespace lw::walk
