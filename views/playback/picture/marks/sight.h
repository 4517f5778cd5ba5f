#pragma once

#include "engine/analysis/playback/replay.h"
#include "views/playback/picture/layout/board_layout.h"
#include "views/playback/picture/layout/reuse_facts.h"
#include "views/playback/playhead.h"

#include <QColor>

#include <unordered_map>
#include <unordered_set>

namespace lw::board {

/// One store of the tick, with all its lanes.
struct StoreNow {
    EventId first;
    int32_t lanes = 0;
    int32_t thread = 0;
    GridId grid;
    /// The followed thread makes it.
    bool is_followed = false;
};

/// What one runner does in one tick, and where it is drawn. All marks are read off this.
struct Sight {
    Sight(const PlayState& play, int index, const RunFacts& run, const RunnerLayout& places, Detail words,
          std::span<const QColor> hues, const ReuseFacts* reuses);

    const PlayState& state;
    int runner;
    const RunFacts& facts;
    const Replay& replay;
    const Trace& trace;
    const RunnerLayout& layout;
    Detail detail;
    std::span<const QColor> colours;
    /// Null unless the overlay is Reuse and the distances are known.
    const ReuseFacts* reuse;

    Tick tick = 0;
    EventId followed;
    std::vector<StoreNow> stores;
    /// The barriers, launches and copies of the tick.
    std::vector<Trace::Moment> moments;
    /// What the followed thread reads, in order and once each.
    std::vector<Trace::Read> reads;
    /// What is being read, with the thread that does. Among many threads, only the followed one's reads are here.
    std::unordered_map<CellId, int32_t> being_read;
    /// What was read in earlier ticks for the values that the followed thread reads now.
    std::unordered_set<CellId> earlier;
    /// The one that is shown of each grid.
    std::vector<CellId> slices;

    const Panel& panel(GridId grid) const { return layout.panels[grid.index]; }
    /// Nothing if it lies in a slice that is not shown.
    std::optional<QPoint> spot_of(CellId cell, GridId grid) const;
    /// Whether its stores have a colour and a name, as they do if it is not alone.
    bool is_one_of_many(int32_t thread) const;
    QColor colour_of_thread(int32_t thread) const;
    /// "T1", or "t5" on a GPU.
    QString name_of_thread(int32_t thread) const;
    /// The followed thread's if there are several. Absent if it has none.
    RoomId current_room(GridId grid) const;
    /// The spots of a room's region. Empty if it is beside the slice.
    QRect spots_of(const Trace::Room& room) const;
    /// The latest of a cell's stores whose value a room holds now, or nothing.
    EventId held_in(RoomId room, CellId cell) const;

private:
    void find_stores();
    void find_reads();
    void find_earlier();
    CellId followed_slice(GridId grid) const;
    CellId with_pins(GridId grid, CellId slice) const;
};

} // namespace lw::board
