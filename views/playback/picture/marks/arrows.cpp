#include "views/common/style/theme.h"
#include "views/common/text/format.h"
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
    const double rows = std::ceil((y + 15 - panel.cells.top()) / panel.pitch);
    const double lane = panel.cells.top() + rows * panel.pitch - panel.gap / 2;
    return std::round(lane > panel.cells.bottom() - 2 ? std::max(y + 15, panel.cells.bottom() + 9) : lane);
}

/// Whether a line from the middle of a box down to `y` would run through no cell's words.
bool is_clear_under(const Layer& layer, const QRectF& box, double y) {
    const QRectF line(box.center().x() - 1, box.bottom() + 3, 2, y - box.bottom() - 6);
    return std::ranges::none_of(layer.cells, [&](const CellMark& mark) {
        const double margin = mark.box.width() / 5;
        return !mark.text.isEmpty() && mark.box.adjusted(margin, 0, -margin, 0).intersects(line);
    });
}

/// Hides an arrow behind the labels that it would run through.
void clear_the_way(Layer& layer, std::span<const QPointF> points) {
    for (Label& label : layer.labels) {
        const double width = label.face.width_of(label.text);
        const double left = label.anchor.x() - (label.side == Qt::AlignRight  ? width
                                                : label.side == Qt::AlignLeft ? 0
                                                                              : width / 2);
        const QRectF box(left - 2, label.anchor.y() - 6, width + 4, 12);
        for (size_t i = 1; i < points.size() && label.plate.box.isEmpty() && width > 0; ++i) {
            if (QRectF(points[i - 1], points[i]).normalized().adjusted(-1, -1, 1, 1).intersects(box)) {
                label.plate = {box, theme().pane};
            }
        }
    }
}

/// One end of an arrow: from the cells to the level at which it runs to or from the side of their grid. It goes down
/// from their middle where that hides no value, and else along the gap under them.
std::vector<QPointF> arrow_end(const Layer& layer, const QRectF& box, double lane, Qt::Edge side) {
    if (lane > box.bottom() + 8 && is_clear_under(layer, box, lane)) {
        const double x = std::round(box.center().x());
        return {{x, box.bottom() + (side == Qt::LeftEdge ? 4 : 0)}, {x, lane}};
    }
    return {{side == Qt::LeftEdge ? box.left() - 2 : box.right() - 3, std::round(box.bottom() + 1)}};
}

/// The points of an arrow, and the place of its label if it has one.
struct Route {
    std::vector<QPointF> points;
    std::optional<QPointF> label;
};

Route route_along_row(const Sight& sight, const Patch& from, const Patch& to, double label_width, const Layer& layer) {
    const Panel& source = sight.panel(from.grid);
    const Panel& next = sight.panel({from.grid.index + 1});
    const Panel& target = sight.panel(to.grid);
    const QRectF read = source.box_of(from.spots);
    const QRectF stored = target.box_of(to.spots);
    // One level for both ends is plainest, if it stays clear of what lies under the target.
    const double own_lane = lane_under(target, stored.bottom());
    const double lane = std::max(lane_under(source, read.bottom()), own_lane);
    const bool is_shared =
        lane <= target.cells.bottom() + 16 && is_clear_under(layer, read, lane) && is_clear_under(layer, stored, lane);
    Route route{arrow_end(layer, read, is_shared ? lane : lane_under(source, read.bottom()), Qt::RightEdge)};
    std::vector<QPointF> end = arrow_end(layer, stored, is_shared ? lane : own_lane, Qt::LeftEdge);
    // Where the arrow can run level, it needs no step.
    const bool is_in_gap = source.pitch == target.pitch && end.back().y() <= target.cells.bottom() + 2;
    if (!is_shared && end.back().y() > read.top() && end.back().y() <= read.bottom() + 2 && is_in_gap) {
        route.points = {{read.right() - 1, end.back().y()}};
    } else if (route.points.size() == 1 && std::abs(read.bottom() - stored.bottom()) < 1) {
        end = arrow_end(layer, stored, 0, Qt::LeftEdge);
    }

    const double beside = source.brackets.left() >= source.cells.right() ? source.brackets.width() : 0;
    const double left = beside > 60 ? source.box.right() - 14 : source.cells.right();
    const double right = next.box.left() + (next.ring.isEmpty() ? 0 : 16);
    const double out = route.points.back().y();
    const double in = end.back().y();
    const double middle = std::round(beside == 0 || left > source.cells.right() ? (left + right) / 2 : right - 8);
    if (out != in) {
        route.points.insert(route.points.end(), {{middle, out}, {middle, in}});
    }
    route.points.insert(route.points.end(), end.rbegin(), end.rend());
    if (next.cells.left() - left >= label_width + 2) {
        route.label = {std::clamp(middle, left + label_width / 2 + 1, next.cells.left() - label_width / 2 - 1),
                       (out + in) / 2};
    }
    return route;
}

Route route_between_rows(const Sight& sight, const Patch& from, const Patch& to, const Layer& layer) {
    const Panel& source = sight.panel(from.grid);
    const Panel& target = sight.panel(to.grid);
    const QRectF read = source.box_of(from.spots);
    const QRectF stored = target.box_of(to.spots);
    const auto above = [&](const Panel& panel) {
        return std::round(panel.box.top() - (sight.detail == Detail::Bare ? 5 : 9));
    };
    const double between = above(target);
    Route route;
    if (target.row == source.row + 1 && source.box.bottom() < read.bottom() + 2) {
        route.points = {{std::round(read.center().x()), read.bottom()}};
    } else if (target.row == source.row + 1 && source.box.bottom() < source.cells.bottom() + 2) {
        // Down the gap between two columns, where it crosses no value.
        route.points = {{std::round(read.right() + source.gap / 2), read.bottom() - 3}};
    } else {
        route.points = arrow_end(layer, read, 0, Qt::RightEdge);
        route.points.emplace_back(std::round(std::min(source.box.right() + 7, sight.layout.field.right() - 2)),
                                  route.points.back().y());
    }
    if (target.row > source.row + 1) {
        // Round the rows that lie between.
        const auto next_row = std::ranges::find(sight.layout.panels, source.row + 1, &Panel::row);
        const double under = above(*next_row);
        const double margin = std::round(next_row->box.left() - 7);
        route.points.insert(route.points.end(), {{route.points.back().x(), under}, {margin, under}});
    }
    const double down = route.points.back().x();
    const double left = std::round(target.box.left() - 7);
    const std::vector<QPointF> end = arrow_end(layer, stored, lane_under(target, stored.bottom()), Qt::LeftEdge);
    route.points.insert(route.points.end(), {{down, between}, {left, between}, {left, end.back().y()}});
    route.points.insert(route.points.end(), end.rbegin(), end.rend());
    if (sight.detail != Detail::Bare) {
        route.label = {std::max((down + left) / 2, std::min(down, left) + 34), between - 1};
    }
    return route;
}

void add_read_arrow(const Sight& sight, const Patch& from, const Patch& to, Layer& layer) {
    const Theme& t = theme();
    const QString words = format_count(from.count, "read");
    const double width = tag(words, {}, Qt::AlignHCenter, t.pane, t.text).plate.box.width();
    Route route = sight.panel(from.grid).row == sight.panel(to.grid).row
                      ? route_along_row(sight, from, to, width, layer)
                      : route_between_rows(sight, from, to, layer);
    clear_the_way(layer, route.points);
    layer.strokes.push_back({Stroke::Kind::Reads, std::move(route.points), t.text});
    if (route.label) {
        layer.labels.push_back(tag(words, *route.label, Qt::AlignHCenter, t.pane, t.text));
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
    if (rows.center().y() > source.cells.bottom() + target.pitch) {
        return;
    }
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
            const double trim = 0.39 * side / line.length();
            layer.strokes.push_back({line.length() < 1.3 * side ? Stroke::Kind::Path : Stroke::Kind::Jump,
                                     {line.pointAt(trim), line.pointAt(1 - trim)},
                                     theme().text});
        }
    }
}

} // namespace lw::board
