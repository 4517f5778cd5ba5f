#include "views/common/format.h"
#include "views/common/theme.h"
#include "views/playback/picture/marks/marks.h"

#include <algorithm>
#include <cmath>

namespace lw::board {
namespace {

/// Some cells of one grid.
struct Patch {
    GridId grid;
    QRect spots;
    /// Some may be in other slices.
    int count = 0;
};

void add_to(Patch& patch, const Sight& sight, CellId cell) {
    patch.count++;
    if (const std::optional<QPoint> spot = sight.spot_of(cell, patch.grid)) {
        patch.spots |= QRect(*spot, *spot);
    }
}

/// The line between two rows of a grid that lies next under `y`, so that an arrow along it crosses no value.
double lane_under(const Panel& panel, double y) {
    const double rows = std::ceil((y + 12 - panel.cells.top()) / panel.pitch);
    const double lane = panel.cells.top() + rows * panel.pitch - panel.gap / 2;
    return std::round(lane > panel.cells.bottom() + 2 ? y + 14 : lane);
}

/// Hides an arrow behind the labels that it would run through.
void clear_the_way(Layer& layer, double lane, double left, double right) {
    for (Label& label : layer.labels) {
        if (label.plate.box.isEmpty() && std::abs(label.anchor.y() - lane) < 7 && label.anchor.x() > left &&
            label.anchor.x() < right) {
            const double width = label.face.width_of(label.text);
            const double start = label.anchor.x() - (label.side == Qt::AlignRight  ? width
                                                     : label.side == Qt::AlignLeft ? 0
                                                                                   : width / 2);
            label.plate = {{start - 2, label.anchor.y() - 6, width + 4, 12}, theme().pane};
        }
    }
}

void add_read_arrow(const Sight& sight, const Patch& from, const Patch& to, Layer& layer) {
    const Panel& source = sight.panel(from.grid);
    const Panel& target = sight.panel(to.grid);
    const QRectF read = source.box_of(from.spots);
    const QRectF stored = target.box_of(to.spots);
    const QPointF start(std::round(read.center().x()), read.bottom());
    const QPointF end(std::round(stored.center().x()), stored.bottom() + 4);
    const double left_of_target = std::round(target.box.left() - 7);
    const auto after_source = sight.layout.panels.begin() + from.grid.index + 1;
    const bool has_neighbour = after_source != sight.layout.panels.end() && after_source->row == source.row;
    const double gap_end = has_neighbour ? after_source->box.left() : source.box.right() + 14;

    std::vector<QPointF> points;
    QPointF label;
    if (source.row == target.row) {
        const bool is_lower = read.bottom() > stored.bottom() + 4;
        const double lane = lane_under(is_lower ? source : target, std::max(read.bottom(), stored.bottom() + 4));
        points = {start, {start.x(), lane}, {end.x(), lane}, end};
        const double clear = source.brackets.width() > 60 ? source.box.right() - 14 : source.cells.right();
        label = {source.brackets.isEmpty() || source.brackets.width() > 60 ? (clear + gap_end) / 2 + 2 : gap_end - 8,
                 lane};
        clear_the_way(layer, lane, std::min(start.x(), end.x()), std::max(start.x(), end.x()));
    } else {
        const double out = lane_under(source, read.bottom());
        const double right = std::round(std::min(source.box.right() + 7, sight.layout.field.right() - 2));
        const double between = std::round(target.box.top() - (sight.detail == Detail::Bare ? 5 : 9));
        const double in = lane_under(target, stored.bottom() + 4);
        points = {start,
                  {start.x(), out},
                  {right, out},
                  {right, between},
                  {left_of_target, between},
                  {left_of_target, in},
                  {end.x(), in},
                  end};
        label = {(right + left_of_target) / 2, between};
    }
    layer.strokes.push_back({Stroke::Kind::Reads, std::move(points), theme().text});
    if (sight.detail != Detail::Bare) {
        layer.labels.push_back(
            tag(format_count(from.count, "read"), label, Qt::AlignHCenter, theme().pane, theme().text));
    }
}

/// From the footprint in one grid to the rows of its neighbour that were made from it.
void add_earlier_arrows(const Sight& sight, const Patch& read, Layer& layer) {
    const GridId before{read.grid.index - 1};
    if (!before || std::ranges::count(sight.trace[read.grid].producers, before) == 0) {
        return;
    }
    const Panel& source = sight.panel(before);
    const Panel& target = sight.panel(read.grid);
    const double left = source.cells.right() + 10;
    const double right = target.box.left() + (target.ring.isEmpty() ? -4 : 8);
    const auto is_in_source = [&](CellId cell) { return sight.facts[before].plane.holds(cell); };
    if (source.row != target.row || !source.brackets.isEmpty() || right - left < 26 ||
        std::ranges::none_of(sight.earlier, is_in_source)) {
        return;
    }
    const bool has_each = read.spots.height() <= 5 && target.pitch >= 14;
    const QRectF rows = target.box_of(read.spots);
    double top = 0;
    for (int row = has_each ? read.spots.height() : 1; row-- > 0;) {
        top = std::round(has_each ? target.box_of(QPoint(0, read.spots.top() + row)).center().y() : rows.center().y());
        layer.strokes.push_back({Stroke::Kind::Earlier, {{left, top}, {right, top}}, theme().edge});
    }
    if (right - left >= 32) {
        layer.labels.push_back({"earlier", {(left + right) / 2, top - 14}, Qt::AlignHCenter, {10}, theme().muted});
    }
}

} // namespace

void add_arrows(const Sight& sight, Layer& layer) {
    const auto store = std::ranges::find(sight.stores, true, &StoreNow::is_followed);
    if (store == sight.stores.end() || sight.state.overlay != Overlay::State) {
        return;
    }
    Patch stored{store->grid};
    for (int32_t lane = 0; lane < store->lanes; ++lane) {
        add_to(stored, sight, sight.trace.events[store->first.index + lane].cell);
    }
    std::map<GridId, Patch> sources;
    for (const Trace::Read& read : sight.reads) {
        const GridId grid = sight.trace.grid_of(read.cell);
        add_to(sources.try_emplace(grid, Patch{grid}).first->second, sight, read.cell);
    }
    // An update's own cells lie beside its store, and need no arrow.
    std::erase_if(sources,
                  [&](const auto& entry) { return entry.first >= store->grid || entry.second.spots.isEmpty(); });
    constexpr int most_arrows = 3;
    int arrows = 0;
    for (auto source = sources.rbegin(); source != sources.rend() && arrows < most_arrows; ++source, ++arrows) {
        add_earlier_arrows(sight, source->second, layer);
        if (!stored.spots.isEmpty()) {
            add_read_arrow(sight, source->second, stored, layer);
        }
    }
}

void add_path(const Sight& sight, size_t first, Layer& layer) {
    struct Visit {
        int32_t thread;
        EventId event;
        QRectF box;
    };
    std::vector<Visit> visits;
    for (const CellMark& mark : std::span(layer.cells).subspan(first)) {
        const EventId store =
            mark.look == CellMark::Look::Filled ? sight.replay.state_of(mark.cell, sight.tick).latest : EventId();
        if (store) {
            visits.push_back({sight.trace[store].thread, store, mark.box});
        }
    }
    std::ranges::sort(visits, {}, [](const Visit& visit) { return std::pair(visit.thread, visit.event); });
    for (size_t i = 1; i < visits.size(); ++i) {
        if (visits[i - 1].thread == visits[i].thread) {
            // It leaves the middle of each cell to the number.
            const QLineF line(visits[i - 1].box.center(), visits[i].box.center());
            const double side = visits[i].box.width();
            const double trim = 0.36 * side / line.length();
            layer.strokes.push_back({line.length() < 1.3 * side ? Stroke::Kind::Path : Stroke::Kind::Jump,
                                     {line.pointAt(trim), line.pointAt(1 - trim)},
                                     theme().text});
        }
    }
}

} // namespace lw::board
