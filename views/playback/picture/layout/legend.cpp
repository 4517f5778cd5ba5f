#include "views/playback/picture/layout/legend.h"

#include "views/playback/picture/layout/lettering.h"

#include <algorithm>

namespace lw::board {
namespace {

using Keys = std::vector<Key>;

void add_thread_keys(std::span<const RunFacts> runs, bool even_alone, Keys& keys) {
    std::map<int32_t, Trace::Thread::Kind> threads;
    for (const RunFacts& run : runs) {
        threads.insert(run.cpu_threads.begin(), run.cpu_threads.end());
    }
    if (threads.size() < (even_alone ? 1 : 2)) {
        return;
    }
    constexpr int most = 8;
    int shown = 0;
    for (const auto& [number, kind] : threads) {
        if (shown++ == most) {
            const QString more = QString("and %1 more").arg(threads.size() - most);
            keys.push_back({Key::Kind::Note, more, more});
            break;
        }
        const QString name = QString(kind == Trace::Thread::Kind::Async ? "T%1, async" : "T%1").arg(number);
        keys.push_back({Key::Kind::Thread, name, name, number});
    }
}

bool has_blocks(std::span<const RunFacts> runs) {
    return std::ranges::any_of(runs, [](const RunFacts& run) { return !run.blocks.empty(); });
}

Keys state_keys(std::span<const RunFacts> runs) {
    using Uses = RunFacts::Uses;
    Keys keys;
    const auto add_if = [&](bool Uses::* use, const Key& key) {
        if (std::ranges::any_of(runs, [&](const RunFacts& run) { return run.uses.*use; })) {
            keys.push_back(key);
        }
    };
    if (std::ranges::any_of(runs, [](const RunFacts& run) { return run.cpu_threads.size() == 1; })) {
        keys.push_back({Key::Kind::Storing, "being stored", "stored"});
    }
    add_thread_keys(runs, false, keys);
    if (has_blocks(runs)) {
        keys.push_back({Key::Kind::Thread, "being stored, in its block's colour", "stored by a block"});
        keys.push_back({Key::Kind::Block, "a block at work", "block"});
    }
    add_if(&Uses::reads, {Key::Kind::Read, "being read", "read"});
    add_if(&Uses::earlier, {Key::Kind::Earlier, "read earlier, for this point", "read earlier"});
    keys.push_back({Key::Kind::Live, "live", "live"});
    add_if(&Uses::spent, {Key::Kind::Spent, "spent, still in memory", "spent"});
    add_if(&Uses::freed, {Key::Kind::Freed, "freed", "freed"});
    add_if(&Uses::allocations, {Key::Kind::Allocated, "allocated, empty", "allocated"});
    keys.push_back({Key::Kind::NotYet, "not yet computed", "not yet"});
    add_if(&Uses::rooms, {Key::Kind::Room, "one allocation", ""});
    add_if(&Uses::repeats, {Key::Kind::Again, "computed again", "again"});
    add_if(&Uses::guards, {Key::Kind::Guarded, "skipped by a guard", "guarded"});
    add_if(&Uses::shifts, {Key::Kind::Shifted, "in a tile shifted back", "shifted"});
    add_if(&Uses::rounding, {Key::Kind::RoundedUp, "rounded up", "rounded up"});
    const auto has_edge = [](const RunFacts& run) {
        return std::ranges::any_of(run.grids, [](const GridFacts& grid) { return grid.asked.isValid(); });
    };
    if (std::ranges::any_of(runs, has_edge)) {
        keys.push_back({Key::Kind::Asked, "edge of what was asked for", "edge"});
    }
    if (std::ranges::any_of(runs, [](const RunFacts& run) { return !run.lost_updates.empty(); })) {
        keys.push_back({Key::Kind::LostUpdate, "an update was lost in a race", "lost update"});
    }
    return keys;
}

Keys keys_of(std::span<const RunFacts> runs, Overlay overlay, SmallCache cache) {
    const Key not_yet{Key::Kind::NotYet, "not yet computed", "not yet"};
    Keys keys;
    switch (overlay) {
    case Overlay::State:
        return state_keys(runs);
    case Overlay::Order:
        return {{Key::Kind::Order, "from a stage's first store to its last", "first to last"},
                {Key::Kind::Path, "on to the next store", "next"},
                not_yet,
                {Key::Kind::Note, "A number counts its stage's stores. Those of one tick share it.", ""}};
    case Overlay::Recomputation:
        return {{Key::Kind::Times, "computed once", "once", 1},
                {Key::Kind::Times, "twice", "twice", 2},
                {Key::Kind::Times, "3 to 7 times", "3 to 7", 3},
                {Key::Kind::Times, "8 times or more", "8 or more", 8},
                not_yet};
    case Overlay::Thread:
        add_thread_keys(runs, true, keys);
        if (has_blocks(runs)) {
            keys.push_back({Key::Kind::Block, "a block at work", "block"});
            keys.push_back(
                {Key::Kind::Note, "A colour is a block, and t5 is thread 5 of its block.", "t5: its thread"});
        }
        keys.push_back(not_yet);
        return keys;
    case Overlay::Reuse:
        return {
            {Key::Kind::Hit, "only hits", "hit"},
            {Key::Kind::FirstTouch, "missed as the first touch of its line", "first touch"},
            {Key::Kind::Miss, "missed a line that had been dropped", "miss"},
            {Key::Kind::Note,
             QString("A number is the most other lines touched between two uses. The cache holds %1.").arg(cache.lines),
             QString("reuse distance; a miss from %1").arg(cache.lines)}};
    }
    return keys;
}

/// Gives the number of lines.
int place_keys(Keys& keys, const QRectF& area) {
    constexpr double sample = 14;
    constexpr double between = 18;
    double x = 0;
    int line = 0;
    for (Key& key : keys) {
        const double sample_width = key.kind == Key::Kind::Note    ? 0
                                    : key.kind == Key::Kind::Order ? 5 * sample
                                                                   : sample;
        const double width = sample_width + 7 + note_face.width_of(key.words);
        if (x > 0 && x + width > area.width()) {
            x = 0;
            line++;
        }
        key.box = QRectF(area.left() + std::round(x), area.top() + line * legend_line + 4, sample_width, sample);
        x += width + between;
    }
    return line + 1;
}

Keys shortened(Keys keys) {
    std::erase_if(keys, [](const Key& key) { return key.brief.isEmpty(); });
    for (Key& key : keys) {
        key.words = key.brief;
    }
    return keys;
}

} // namespace

int legend_lines(std::span<const RunFacts> runs, double width) {
    int lines = 1;
    for (const Overlay overlay :
         {Overlay::State, Overlay::Order, Overlay::Recomputation, Overlay::Thread, Overlay::Reuse}) {
        Keys keys = shortened(keys_of(runs, overlay, {}));
        lines = std::max(lines, place_keys(keys, {0, 0, width, 0}));
    }
    return std::min(lines, 3);
}

std::vector<Key> lay_out_legend(std::span<const RunFacts> runs, Overlay overlay, SmallCache cache, bool as_shades,
                                const QRectF& area) {
    Keys keys = keys_of(runs, overlay, cache);
    if (as_shades) {
        std::erase_if(keys, [](const Key& key) {
            return key.kind == Key::Kind::Allocated || key.kind == Key::Kind::Again || key.kind == Key::Kind::Shifted ||
                   key.kind == Key::Kind::RoundedUp || key.kind == Key::Kind::Path;
        });
    }
    // The common marks come first, and are the first to do with fewer words.
    const auto overflows = [&] { return place_keys(keys, area) * legend_line > area.height(); };
    for (size_t i = 0; i < keys.size() && overflows(); ++i) {
        keys[i].words = keys[i].brief.isEmpty() ? keys[i].words : keys[i].brief;
    }
    if (overflows()) {
        keys = shortened(std::move(keys));
        place_keys(keys, area);
    }
    std::erase_if(keys, [&](const Key& key) { return key.box.bottom() > area.bottom(); });
    double right = area.left();
    for (const Key& key : keys) {
        right = std::max(right, key.box.right() + 7 + note_face.width_of(key.words));
    }
    for (Key& key : keys) {
        key.box.translate(std::max(0.0, std::floor((area.right() - right) / 2)), 0);
    }
    return keys;
}

} // namespace lw::board
