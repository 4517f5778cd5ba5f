#include "views/common/style/theme.h"
#include "views/playback/picture/marks/colours.h"
#include "views/playback/picture/marks/marks.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace lw::board {
namespace {

/// Rows, then columns.
using SpotSet = std::set<std::pair<int, int>>;

/// So that a store among a million cells can be seen.
QRectF at_least_visible(const QRectF& box) {
    const double across = std::max(0.0, 5 - box.width()) / 2;
    const double down = std::max(0.0, 5 - box.height()) / 2;
    return box.adjusted(-across, -down, across, down);
}

QRect bounds_of(const SpotSet& spots) {
    QRect bounds;
    for (const auto& [row, column] : spots) {
        bounds |= QRect(column, row, 1, 1);
    }
    return bounds;
}

/// The lines between the spots and what is outside them. They run in the gaps between cells.
std::vector<QLineF> sides_of(const SpotSet& spots, const Panel& panel) {
    SpotSet level;
    SpotSet upright;
    const auto toggle = [](SpotSet& sides, int line, int along) {
        if (!sides.erase({line, along})) {
            sides.insert({line, along});
        }
    };
    for (const auto& [row, column] : spots) {
        toggle(level, row, column);
        toggle(level, row + 1, column);
        toggle(upright, column, row);
        toggle(upright, column + 1, row);
    }
    std::vector<QLineF> sides;
    for (const SpotSet* units : {&level, &upright}) {
        const auto corner = [&](int line, int along) {
            const QPointF spot = units == &level ? QPointF(along, line) : QPointF(line, along);
            return panel.cells.topLeft() + spot * panel.pitch - QPointF(panel.gap, panel.gap) / 2;
        };
        for (const auto& [line, along] : *units) {
            if (units->contains({line, along - 1})) {
                sides.back().setP2(corner(line, along + 1));
            } else {
                sides.emplace_back(corner(line, along), corner(line, along + 1));
            }
        }
    }
    return sides;
}

template <typename Cells>
std::map<GridId, SpotSet> shown_spots(const Sight& sight, const Cells& cells) {
    std::map<GridId, SpotSet> shown;
    for (const CellId cell : cells) {
        const GridId grid = sight.trace.grid_of(cell);
        if (const std::optional<QPoint> spot = sight.spot_of(cell, grid)) {
            shown[grid].insert({spot->y(), spot->x()});
        }
    }
    return shown;
}

Outline outline_round(Outline::Kind kind, const Sight& sight, GridId grid, const SpotSet& spots, const QColor& colour) {
    const Panel& panel = sight.panel(grid);
    return {kind, grid, at_least_visible(panel.box_of(bounds_of(spots))), colour,
            panel.pitch >= 4 ? sides_of(spots, panel) : std::vector<QLineF>()};
}

void add_store(const Sight& sight, const StoreNow& store, Layer& layer) {
    SpotSet spots;
    for (int32_t lane = 0; lane < store.lanes; ++lane) {
        if (const std::optional<QPoint> spot =
                sight.spot_of(sight.trace.events[store.first.index + lane].cell, store.grid)) {
            spots.insert({spot->y(), spot->x()});
        }
    }
    if (spots.empty()) {
        return;
    }
    const Panel& panel = sight.panel(store.grid);
    const bool is_named = sight.facts.block_of[store.thread] < 0 && sight.is_one_of_many(store.thread);
    const QColor colour = is_named ? sight.colour_of_thread(store.thread) : theme().text;
    const QRect bounds = bounds_of(spots);
    if (bounds.width() * bounds.height() == std::ssize(spots) || panel.pitch < 4) {
        layer.outlines.push_back({Outline::Kind::Store, store.grid, at_least_visible(panel.box_of(bounds)), colour});
    } else {
        for (const auto& [row, column] : spots) {
            layer.outlines.push_back({Outline::Kind::Store, store.grid, panel.box_of(QPoint(column, row)), colour});
        }
    }
}

/// Beside a store, on the first side where it hides no other store and no other tag.
void add_thread_tag(const Sight& sight, int32_t thread, const QRectF& store, std::vector<QRectF>& taken, Layer& layer) {
    const auto tag_at = [&](QPointF anchor) {
        return tag(sight.name_of_thread(thread), anchor, Qt::AlignLeft, sight.colour_of_thread(thread));
    };
    const double width = tag_at({}).plate.box.width();
    const auto is_free = [&](QPointF anchor) {
        const QRectF box = tag_at(anchor).plate.box.adjusted(0.5, 1.5, -0.5, -1.5);
        return box.left() >= layer.clip.left() &&
               std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(box); });
    };
    const QPointF sides[] = {store.topLeft() + QPointF(-3, -8),
                             {store.left() - 3 - width, store.center().y()},
                             {store.right() + 3, store.center().y()}};
    const auto* free = std::ranges::find_if(sides, is_free);
    // Threads that store the same cell stand in a row above it.
    const bool is_shared = std::ranges::count(taken, store) > 1;
    QPointF anchor = free != std::end(sides) && !is_shared ? *free : sides[0];
    while (!is_free(anchor)) {
        anchor.rx() += 4;
    }
    layer.labels.push_back(tag_at(anchor));
    taken.push_back(layer.labels.back().plate.box);
}

void add_stores(const Sight& sight, Layer& layer) {
    constexpr size_t most_outlined = 32;
    std::vector<QRectF> taken;
    std::map<int32_t, QRectF> named;
    for (const StoreNow& store : sight.stores) {
        const bool is_cpu = sight.facts.block_of[store.thread] < 0;
        const size_t first = layer.outlines.size();
        if (store.is_followed || (is_cpu && named.size() < most_outlined)) {
            add_store(sight, store, layer);
        }
        for (const Outline& outline : std::span(layer.outlines).subspan(first)) {
            taken.push_back(outline.box);
            // In the Thread overlay a cell has the name already.
            const bool has_name = sight.state.overlay == Overlay::Thread && outline.box.height() >= 16;
            if (is_cpu && sight.is_one_of_many(store.thread) && !has_name && outline.box.intersects(layer.clip)) {
                named.try_emplace(store.thread, outline.box);
            }
        }
    }
    for (const auto& [thread, box] : named) {
        add_thread_tag(sight, thread, box, taken, layer);
    }
}

void add_block(const Sight& sight, const BlockFacts& block, bool waits, bool is_first, Layer& layer) {
    const QColor colour = worker_colour(block.number);
    for (const auto& [grid, spots] : block.spots) {
        const QRectF box = at_least_visible(sight.panel(grid).box_of(spots));
        layer.outlines.push_back({waits ? Outline::Kind::Waiting : Outline::Kind::Block, grid, box, colour});
        const QString name = QString(box.width() >= 70 ? "block %1" : "B%1").arg(block.number);
        const bool has_room = box.width() >= 40 && box.height() >= 28;
        if (has_room || is_first) {
            const double width = tag(name, {}, Qt::AlignLeft, colour).plate.box.width();
            layer.labels.push_back(
                tag(name, {box.right() + 1 - width, box.bottom() + (has_room ? 1 : 9)}, Qt::AlignLeft, colour));
        }
        if (waits && (has_room || is_first)) {
            const QString words = box.width() >= 116 ? "waits at a barrier" : "barrier";
            layer.labels.push_back(tag(words, box.center(), Qt::AlignHCenter, theme().text, theme().pane));
        }
    }
}

void add_blocks(const Sight& sight, Layer& layer) {
    std::map<int32_t, bool> waits;
    for (const StoreNow& store : sight.stores) {
        waits.try_emplace(sight.facts.block_of[store.thread], false);
    }
    for (const Trace::Moment& moment : sight.moments) {
        if (moment.kind == Trace::Moment::Kind::Barrier) {
            waits[sight.facts.block_of[moment.thread]] = true;
        }
    }
    waits.erase(-1);
    for (const auto& [block, is_waiting] : waits) {
        add_block(sight, sight.facts.blocks[block], is_waiting, block == waits.begin()->first, layer);
    }
}

void add_copies(const Sight& sight, Layer& layer) {
    using Kind = Trace::Moment::Kind;
    for (const Trace::Moment& moment : sight.moments) {
        if (moment.grid && moment.kind != Kind::Barrier) {
            const QRectF box = sight.panel(moment.grid).cells;
            layer.outlines.push_back({Outline::Kind::Copied, moment.grid, box, theme().accent});
            const char* words = moment.kind == Kind::Launch         ? "launch"
                                : moment.kind == Kind::CopyToDevice ? "copy to device"
                                                                    : "copy to host";
            layer.labels.push_back(tag(words, box.center(), Qt::AlignHCenter, theme().accent));
        }
    }
}

/// Only the sides beyond which there are cells, drawn right through the grid.
Outline edge_of_asked(const Panel& panel, const GridFacts& facts) {
    Outline outline{Outline::Kind::Asked, panel.grid, panel.box_of(facts.asked), theme().text};
    const QRectF box = outline.box.adjusted(-panel.gap / 2, -panel.gap / 2, panel.gap / 2, panel.gap / 2);
    const QRectF all = panel.cells.adjusted(-4, -4, 4, 4);
    for (const double x : {box.left(), box.right()}) {
        if (x > panel.cells.left() && x < panel.cells.right()) {
            outline.sides.emplace_back(x, all.top(), x, all.bottom());
        }
    }
    for (const double y : {box.top(), box.bottom()}) {
        if (y > panel.cells.top() && y < panel.cells.bottom()) {
            outline.sides.emplace_back(all.left(), y, all.right(), y);
        }
    }
    return outline;
}

void add_relatives(const Sight& sight, Outline::Kind kind, const std::set<CellId>& cells, const QString& words,
                   Layer& layer) {
    for (const auto& [grid, spots] : shown_spots(sight, cells)) {
        layer.outlines.push_back(outline_round(kind, sight, grid, spots, theme().accent));
        const auto box_at = [&, grid = grid](std::pair<int, int> spot) {
            return sight.panel(grid).box_of(QPoint(spot.second, spot.first));
        };
        const Label above =
            tag(words, box_at(*spots.begin()).topLeft() + QPointF(-2, -8), Qt::AlignLeft, theme().accent);
        const bool hides_store = std::ranges::any_of(layer.outlines, [&](const Outline& outline) {
            return outline.kind == Outline::Kind::Store && outline.box.intersects(above.plate.box);
        });
        layer.labels.push_back(hides_store ? tag(words, box_at(*spots.rbegin()).bottomLeft() + QPointF(-2, 8),
                                                 Qt::AlignLeft, theme().accent)
                                           : above);
    }
}

} // namespace

Label tag(const QString& text, QPointF anchor, Qt::Alignment side, const QColor& fill, const QColor& edge) {
    const Face face{edge.isValid() ? 11 : 10, false, true};
    const QSizeF size(std::ceil(face.width_of(text)) + (edge.isValid() ? 14 : 8), edge.isValid() ? 19 : 14);
    const QRectF box(anchor - QPointF(side == Qt::AlignLeft ? 0 : size.width() / 2, size.height() / 2), size);
    return {text, box.center(), Qt::AlignHCenter, face, ink_on(fill), {box, fill, edge, edge.isValid() ? 4.0 : 3.0}};
}

void add_regions(const Sight& sight, GridId grid, Layer& layer) {
    const GridFacts& facts = sight.facts[grid];
    if (facts.asked.isValid()) {
        layer.outlines.push_back(edge_of_asked(sight.panel(grid), facts));
    }
    if (sight.trace[grid].kind != BufferKind::Internal || facts.slot_count > 0 ||
        sight.state.overlay != Overlay::State) {
        return;
    }
    constexpr size_t most_rooms = 16;
    const std::vector<RoomId> rooms = sight.replay.rooms_of(grid, sight.tick);
    for (const RoomId id : std::span(rooms).first(std::min(rooms.size(), most_rooms))) {
        const Trace::Room& room = sight.trace[id];
        const QRect spots = sight.spots_of(room);
        if (!spots.isEmpty() && room.home != Trace::Room::Home::Shared && sight.facts.block_of[room.thread] < 0) {
            layer.outlines.push_back(
                {Outline::Kind::Room, grid, sight.panel(grid).box_of(spots),
                 rooms.size() > 1 ? sight.colour_of_thread(room.thread) : sight.colours[grid.index]});
        }
    }
}

void add_activity(const Sight& sight, Layer& layer) {
    for (const auto& [grid, spots] : shown_spots(sight, sight.earlier)) {
        layer.outlines.push_back(outline_round(Outline::Kind::Earlier, sight, grid, spots, theme().text));
    }
    std::vector<CellId> read(sight.reads.size());
    std::ranges::transform(sight.reads, read.begin(), &Trace::Read::cell);
    for (const auto& [grid, spots] : shown_spots(sight, read)) {
        if (sight.panel(grid).pitch < least_drawn_pitch) {
            layer.outlines.push_back(outline_round(Outline::Kind::Read, sight, grid, spots, theme().text));
        }
    }
    add_blocks(sight, layer);
    add_copies(sight, layer);
    add_stores(sight, layer);
}

void add_chosen(const Sight& sight, Layer& layer) {
    const CellId cell = sight.state.chosen.cell;
    if (sight.state.chosen.runner != sight.runner || !cell || cell.index >= sight.trace.cell_count) {
        return;
    }
    static constexpr size_t most_followed = 4096;
    const auto some = [](std::span<const EventId> events) {
        return events.first(std::min(events.size(), most_followed));
    };
    std::set<CellId> sources;
    for (const EventId store : some(sight.replay.stores_of(cell))) {
        for (const Trace::Read& read : sight.trace.reads_of(store)) {
            sources.insert(read.cell);
        }
    }
    std::set<CellId> readers;
    for (const EventId reader : some(sight.replay.readers_of(cell))) {
        readers.insert(sight.trace[reader].cell);
    }
    sources.erase(CellId());
    sources.erase(cell);
    readers.erase(cell);
    add_relatives(sight, Outline::Kind::ReadByChosen, sources, "it reads", layer);
    add_relatives(sight, Outline::Kind::ReadsChosen, readers, "read by", layer);
    const GridId grid = sight.trace.grid_of(cell);
    if (const std::optional<QPoint> spot = sight.spot_of(cell, grid)) {
        layer.outlines.push_back(
            {Outline::Kind::Chosen, grid, at_least_visible(sight.panel(grid).box_of(*spot)), theme().accent});
    }
}

} // namespace lw::board
