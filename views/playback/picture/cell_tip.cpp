#include "views/playback/picture/cell_tip.h"

#include "engine/analysis/lowered_listing.h"
#include "engine/live/playback/playback.h"
#include "views/common/text/format.h"

#include <QStringList>

#include <algorithm>

namespace lw::board {
namespace {

QString state_words(CellState::Kind kind) {
    switch (kind) {
    case CellState::Kind::NotAllocated:
        return "Not yet computed";
    case CellState::Kind::Allocated:
        return "Allocated, and not yet computed";
    case CellState::Kind::Given:
        return "Given";
    case CellState::Kind::Live:
        return "Live";
    case CellState::Kind::Spent:
        return "Spent: still in memory, and never read again";
    case CellState::Kind::Freed:
        return "Freed: no longer in memory";
    }
    return {};
}

} // namespace

QString cell_tip(const RunFacts& run, CellId cell, Tick tick) {
    const Replay& replay = *run.playback->replay;
    const Trace& trace = replay.trace();
    const Trace::Grid& grid = trace[trace.grid_of(cell)];
    const CellState state = replay.state_of(cell, std::min(tick, trace.ticks));
    const QString name = QString::fromStdString(trace.name_of(cell));
    const auto with_value = [&](int64_t payload) {
        return name + " = " + QString::fromStdString(scalar_text({grid.type, payload}));
    };
    if (!state.latest) {
        const size_t index = cell.index - grid.first.index;
        return (index < grid.given.size() ? with_value(grid.given[index]) : name) + "\n" + state_words(state.kind);
    }
    const Trace::Event& store = trace[state.latest];
    if (store.tail == Trace::Tail::Guarded) {
        return name + "\nSkipped by a guard: it lies outside what was asked for";
    }
    QStringList lines{with_value(store.value), state_words(state.kind)};
    const QString last = "tick " + format_count(store.tick + 1);
    lines << (state.stores == 1 ? "Stored in " + last
                                : QString("Stored %1 times, last in %2").arg(format_count(state.stores), last));
    if (store.tail != Trace::Tail::None) {
        lines << (store.tail == Trace::Tail::Shifted ? "In a last tile that was shifted back to fit"
                                                     : "Rounded up: it lies outside what was asked for");
    }
    if (const auto lost = run.lost_updates.find(cell); lost != run.lost_updates.end()) {
        if (const auto count = std::ranges::upper_bound(lost->second, state.latest) - lost->second.begin(); count > 0) {
            lines << format_count(count, "update") + " lost: another thread's store was overwritten unread";
        }
    }
    return lines.join('\n');
}

} // namespace lw::board
