#include "engine/runtime/checking/races.h"

#include <algorithm>

namespace lw {
namespace {

bool happens_before(const ThreadAccess& earlier, const ThreadAccess& later) {
    return earlier.block == later.block && (earlier.thread == later.thread || earlier.barriers < later.barriers);
}

bool may_race(const ThreadAccess& earlier, const ThreadAccess& later) {
    return !happens_before(earlier, later) && !(earlier.is_atomic && later.is_atomic);
}

/// Two of a kind are enough: whatever follows two threads has passed a barrier, and so follows the others too.
void keep_witness(std::vector<ThreadAccess>& witnesses, const ThreadAccess& access) {
    std::erase_if(witnesses, [&](const ThreadAccess& old) {
        return old.is_atomic == access.is_atomic && happens_before(old, access);
    });
    if (std::ranges::count(witnesses, access.is_atomic, &ThreadAccess::is_atomic) < 2) {
        witnesses.push_back(access);
    }
}

} // namespace

std::optional<RaceFinder::Rival> RaceFinder::read(const std::byte* element, const ThreadAccess& access) {
    History& history = histories_[element];
    keep_witness(history.reads, access);
    const auto races = [&](const ThreadAccess& source) { return may_race(source, access); };
    if (!history.sources.empty() && std::ranges::all_of(history.sources, races)) {
        return Rival{history.sources.front(), true};
    }
    return std::nullopt;
}

std::optional<RaceFinder::Rival> RaceFinder::write(const std::byte* element, const ThreadAccess& access,
                                                   bool changes_value) {
    History& history = histories_[element];
    if (changes_value) {
        const auto races = [&](const ThreadAccess& old) { return may_race(old, access); };
        for (const std::vector<ThreadAccess>* earlier : {&history.writes, &history.reads}) {
            if (const auto found = std::ranges::find_if(*earlier, races); found != earlier->end()) {
                return Rival{*found, earlier == &history.writes};
            }
        }
        history.sources = {access};
    } else if (!history.sources.empty()) {
        if (history.sources.front().block != access.block) {
            history.sources.clear();
        }
        history.sources.push_back(access);
    }
    keep_witness(history.writes, access);
    return std::nullopt;
}

} // namespace lw
