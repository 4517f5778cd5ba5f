#include "views/playback/picture/marks/colours.h"

#include "engine/live/playback/playback.h"
#include "engine/lower/lower.h"
#include "engine/pipeline/pipeline.h"
#include "views/common/roster.h"
#include "views/common/theme.h"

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

QColor worker_colour(int32_t number) {
    // Those of the first stages come last.
    static constexpr int order[] = {6, 3, 5, 4, 1, 2, 0};
    return theme().stages[order[number % std::size(order)]];
}

QColor order_colour(double share) {
    // Each grows steadily away from its pane in lightness, so it can be read without its hues.
    static constexpr QRgb light[] = {0xFAF0C2, 0xB4E0B8, 0x62BFC8, 0x3A7FC2, 0x3A3F96};
    static constexpr QRgb dark[] = {0x2A3268, 0x28649C, 0x2C9E9C, 0x86CC7C, 0xF0E68C};
    const QRgb* stops = theme().kind == ThemeKind::Dark ? dark : light;
    const double place = std::clamp(share, 0.0, 1.0) * 4;
    const int step = std::min(int(place), 3);
    const auto mix = [&](int (*channel)(QRgb)) {
        return qRound(channel(stops[step]) + (channel(stops[step + 1]) - channel(stops[step])) * (place - step));
    };
    return {mix(qRed), mix(qGreen), mix(qBlue)};
}

QColor times_colour(int times) {
    const Theme& t = theme();
    return times <= 1 ? t.tint(t.edge, t.kind == ThemeKind::Dark ? 0.42 : 0.26)
                      : t.heats[times == 2  ? 2
                                : times < 8 ? 3
                                            : 4];
}

QColor ink_on(const QColor& fill) {
    const Theme& t = theme();
    // Squares are near enough to the curve of sRGB.
    const double luminance = 0.2126 * fill.redF() * fill.redF() + 0.7152 * fill.greenF() * fill.greenF() +
                             0.0722 * fill.blueF() * fill.blueF();
    const bool is_light = luminance > 0.24;
    return is_light == (t.kind == ThemeKind::Light) ? t.text : t.on_accent;
}

} // namespace lw::board
