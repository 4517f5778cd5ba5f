#include "views/playback/picture/marks/colours.h"

#include "engine/live/playback/playback.h"
#include "engine/lower/lower.h"
#include "engine/pipeline/pipeline.h"
#include "views/common/selection/roster.h"
#include "views/common/style/theme.h"

#include <algorithm>
#include <set>

namespace lw::board {
namespace {

QColor colour_of_slot(int slot) {
    Roster roster;
    return roster.color(roster.funcs.add({.slot = slot}));
}

} // namespace

std::vector<std::vector<QColor>> grid_colours(std::span<const RunFacts> runs) {
    std::map<std::string, int> slot_of;
    std::vector<std::vector<QColor>> colours;
    colours.reserve(runs.size());
    for (const RunFacts& run : runs) {
        const LoweredResult& version = *run.playback->lowered;
        std::set<FuncId> with_loops;
        for (const Place& place : version.lowered->tree) {
            with_loops.insert(place.func);
        }
        for (const FuncId func : version.lowered->order) {
            if (with_loops.contains(func)) {
                slot_of.try_emplace(version.pipeline->funcs[func].name, int(slot_of.size()));
            }
        }
        std::vector<QColor>& of_run = colours.emplace_back();
        for (const Trace::Grid& grid : run.playback->replay->trace().grids) {
            of_run.push_back(grid.func ? colour_of_slot(slot_of[version.pipeline->funcs[grid.func].name])
                                       : theme().stages.front());
        }
    }
    return colours;
}

QColor times_colour(int times) {
    const Theme& t = theme();
    return times <= 1 ? t.tint(t.edge, t.kind == ThemeKind::Dark ? 0.42 : 0.26)
                      : t.heats[times == 2  ? 2
                                : times < 8 ? 3
                                            : 4];
}

} // namespace lw::board
