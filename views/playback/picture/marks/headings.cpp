#include "views/common/style/theme.h"
#include "views/common/text/clauses.h"
#include "views/playback/picture/marks/marks.h"

#include <set>

namespace lw::board {
namespace {

void add_title(const Sight& sight, GridId grid, bool is_selected, Layer& layer, std::vector<Hotspot>& hotspots) {
    const Theme& t = theme();
    const GridFacts& facts = sight.facts[grid];
    const QRectF line = sight.panel(grid).title;
    const Face face = name_face(sight.detail);
    const double middle = line.center().y();
    const QString name = face.elided(facts.name, line.width() - swatch_room, Qt::ElideMiddle);
    double right = line.left() + swatch_room + face.width_of(name);
    layer.labels.push_back({name, {line.left() + swatch_room, middle}, Qt::AlignLeft, face, t.text});
    if (right + 8 + code_face.width_of(facts.shape) <= line.right() + 1) {
        layer.labels.push_back({facts.shape, {right + 8, middle + 1}, Qt::AlignLeft, code_face, t.faint});
        right += 8 + code_face.width_of(facts.shape);
    }
    const QRectF box(QPointF(line.left() - 5, line.top()), QPointF(right + 5, line.bottom()));
    if (is_selected) {
        layer.plates.push_back({box, t.selection, t.accent});
    }
    layer.plates.push_back({{line.left(), middle - 4.5, 9, 9}, sight.colours[grid.index], {}, 2});
    hotspots.push_back({Hotspot::Kind::Heading, box,
                        QString("%1, %2\n%3").arg(facts.name, facts.shape, facts.remark).trimmed(), sight.runner,
                        grid});
}

void add_slice_control(const Sight& sight, GridId grid, int dimension, const QRectF& box, Layer& layer,
                       std::vector<Hotspot>& hotspots) {
    const Theme& t = theme();
    const Trace::Dimension& axis = sight.trace[grid].dimensions[dimension];
    const int32_t coordinate = sight.trace[grid].point_of(sight.slices[grid.index])[dimension];
    const bool is_pinned = sight.state.slices.contains({sight.trace[grid].name, dimension});
    const QString name = QString::fromStdString(axis.name);
    layer.plates.push_back({box, is_pinned ? t.selection : t.raised, is_pinned ? t.accent : t.line});
    layer.labels.push_back({QString("%1 = %2").arg(name).arg(coordinate),
                            box.center(),
                            Qt::AlignHCenter,
                            {axis_face.pixels, true, is_pinned},
                            t.text});
    const QRectF back(box.topLeft(), QSizeF(16, box.height()));
    const QRectF on = back.translated(box.width() - back.width(), 0);
    const QPointF lift(0, -1);
    layer.labels.push_back({"‹", back.center() + lift, Qt::AlignHCenter, {13, false, true}, t.muted});
    layer.labels.push_back({"›", on.center() + lift, Qt::AlignHCenter, {13, false, true}, t.muted});
    const QString pin_tip = is_pinned ? "This slice is pinned. Click to follow the stores again (P)."
                                      : "This slice follows the stores. Click to pin it (P).";
    hotspots.push_back({Hotspot::Kind::SliceBack, back, "Previous " + name + " (PgUp)", sight.runner, grid, dimension});
    hotspots.push_back({Hotspot::Kind::SliceOn, on, "Next " + name + " (PgDown)", sight.runner, grid, dimension});
    hotspots.push_back({Hotspot::Kind::SlicePin, box, pin_tip, sight.runner, grid, dimension});
}

void add_subtitle(const Sight& sight, GridId grid, Layer& layer, std::vector<Hotspot>& hotspots) {
    QRectF line = sight.panel(grid).subtitle;
    for (const int dimension : sight.facts[grid].plane.sliced()) {
        const double width = slice_control_width(sight.trace[grid].dimensions[dimension]);
        add_slice_control(sight, grid, dimension, {line.left(), line.top() + 1, width, line.height() - 2}, layer,
                          hotspots);
        line.setLeft(line.left() + width + 6);
    }
    if (line.height() > 0 && sight.detail != Detail::Bare) {
        QString remark = sight.facts[grid].remark;
        const double width = line.width() + (sight.detail == Detail::Full ? 8 : 0);
        remark = note_face.width_of(remark) <= width ? remark : clauses_that_fit(remark, note_face.font(), width);
        layer.labels.push_back({remark, {line.left(), line.center().y()}, Qt::AlignLeft, note_face, theme().muted});
    }
}

/// The least of 1, 2, 5, 10 and so on that keeps numbers apart.
int axis_step(double pitch, double room) {
    for (int power = 1;; power *= 10) {
        for (const int factor : {1, 2, 5}) {
            if (power * factor * pitch >= room) {
                return power * factor;
            }
        }
    }
}

/// One side's numbers: those of the columns or rows [first, last], which are `scale` coordinates apart.
struct AxisNumbers {
    int first = 0;
    int last = 0;
    int32_t min = 0;
    int scale = 1;
    std::set<int> current;
};

void add_axis(const Panel& panel, Qt::Orientation way, const AxisNumbers& axis, Layer& layer) {
    const auto text_of = [&](int place) { return QString::number(axis.min + place * axis.scale); };
    const bool is_across = way == Qt::Horizontal;
    const double room =
        is_across ? 6.0 * double(std::max(text_of(axis.first).size(), text_of(axis.last).size())) + 4 : 12;
    const int step = axis_step(panel.pitch, room <= panel.pitch ? room : room + 6);
    // The numbers stay in sight when the camera has left the grid's edge behind.
    const QPointF edge(panel.cells.left() - 8, panel.cells.top() - 9);
    const QPointF kept(std::max(edge.x(), layer.clip.left() + 6.0 * double(text_of(axis.last).size()) + 2),
                       std::max(edge.y(), layer.clip.top() + 7));
    const bool is_over_cells = is_across ? kept.y() > edge.y() + 3 : kept.x() > edge.x() + 6;
    const auto add = [&](int place, bool is_current) {
        const QPointF centre = panel.box_of(QPoint(place, place)).center();
        Label label{text_of(place),
                    is_across ? QPointF(centre.x(), kept.y()) : QPointF(kept.x(), centre.y()),
                    is_across ? Qt::AlignHCenter : Qt::AlignRight,
                    {axis_face.pixels, true, is_current},
                    is_current ? theme().text : theme().faint};
        if (is_over_cells) {
            const double width = label.face.width_of(label.text);
            label.plate = {
                {label.anchor.x() - (is_across ? width / 2 : width) - 3, label.anchor.y() - 7, width + 6, 14},
                theme().pane,
                {},
                3};
        }
        layer.labels.push_back(std::move(label));
    };
    // Where not every one has room, the first current one displaces its neighbours.
    const bool displaces = step > 1 && !axis.current.empty();
    if (displaces) {
        add(*axis.current.begin(), true);
    }
    for (int place = axis.first; place <= axis.last; ++place) {
        const bool is_displaced = displaces && std::abs(place - *axis.current.begin()) * panel.pitch < room;
        if ((axis.scale == 1 ? axis.min + place : place) % step == 0 && !is_displaced) {
            add(place, step == 1 && axis.current.contains(place));
        }
    }
}

void add_axes(const Sight& sight, GridId grid, Layer& layer) {
    const Panel& panel = sight.panel(grid);
    const Plane& plane = sight.facts[grid].plane;
    const QRect seen = panel.spots_in(sight.layout.field);
    if (seen.isEmpty() || plane.across() < 0) {
        return;
    }
    const auto& dimensions = sight.trace[grid].dimensions;
    AxisNumbers across{seen.left(), seen.right(), plane.wraps() ? 0 : dimensions[plane.across()].min};
    AxisNumbers down{seen.top(), seen.bottom(), dimensions[std::max(plane.down(), 0)].min,
                     plane.wraps() ? plane.columns() : 1};
    const auto note = [&](CellId cell) {
        if (plane.holds(cell)) {
            across.current.insert(plane.spot_of(cell).x());
            down.current.insert(plane.spot_of(cell).y());
        }
    };
    for (const StoreNow& store : sight.stores) {
        for (int32_t lane = 0; store.is_followed && lane < store.lanes; ++lane) {
            note(sight.trace.events[store.first.index + lane].cell);
        }
    }
    if (across.current.empty()) {
        for (const Trace::Read& read : sight.reads) {
            note(read.cell);
        }
    }
    add_axis(panel, Qt::Horizontal, across, layer);
    if (plane.down() >= 0 || plane.wraps()) {
        add_axis(panel, Qt::Vertical, down, layer);
    }
}

} // namespace

void add_heading(const Sight& sight, GridId grid, bool is_selected, Layer& layer, std::vector<Hotspot>& hotspots) {
    add_title(sight, grid, is_selected, layer, hotspots);
    if (sight.trace[grid].cell_count > 0) {
        add_subtitle(sight, grid, layer, hotspots);
    }
    if (sight.detail != Detail::Bare) {
        add_axes(sight, grid, layer);
    }
    const Panel& panel = sight.panel(grid);
    const QRectF seen = panel.cells & layer.clip;
    if (!layer.clip.contains(panel.title.topLeft() + QPointF(swatch_room, 6)) && seen.width() > 90 &&
        seen.height() > 40) {
        layer.labels.push_back(tag(sight.facts[grid].name, seen.topLeft() + QPointF(30, 28), Qt::AlignLeft,
                                   theme().pane, sight.colours[grid.index]));
    }
}

} // namespace lw::board
