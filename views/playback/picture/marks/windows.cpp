#include "views/common/style/theme.h"
#include "views/playback/picture/marks/cell_marks.h"
#include "views/playback/picture/marks/marks.h"

#include <algorithm>

namespace lw::board {
namespace {

/// Of a row or column. The later one wins where its cells differ.
enum class LineState : uint8_t { NotYet, Freed, Spent, Live };

/// The rows of a grid along which a window slides, or its columns.
class WindowLines {
public:
    WindowLines(const Sight& sight, GridId grid)
        : sight_(sight), grid_(grid), facts_(sight.facts[grid]), panel_(sight.panel(grid)),
          runs_down_(facts_.window == facts_.plane.down()), room_(sight.current_room(grid)),
          region_(room_ ? sight.spots_of(sight.trace[room_]) : QRect()) {}

    void add_brackets(Layer& layer) const {
        const QRect seen = turned(panel_.spots_in(sight_.layout.field));
        int first = seen.top();
        LineState state = state_of(first);
        for (int line = first + 1; line <= seen.bottom() + 1; ++line) {
            const LineState next = line <= seen.bottom() ? state_of(line) : state;
            if (next != state || line > seen.bottom()) {
                add_bracket(first, line - 1, state, layer);
                first = line;
                state = next;
            }
        }
    }

    void add_ring(Layer& layer) const {
        const Theme& t = theme();
        const QRectF ring = panel_.ring;
        const int slot_count = slots_along(facts_.window) > 0 ? slots_along(facts_.window) : facts_.slot_count;
        const double height = ring.height() / facts_.slot_count;
        const QPointF heading(ring.left(), ring.top() - ring_heading / 2);
        const bool is_one_of_many = room_ && sight_.replay.rooms_of(grid_, sight_.tick).size() > 1;
        const QString title =
            is_one_of_many ? sight_.name_of_thread(sight_.trace[room_].thread) + "'s memory" : "In memory";
        layer.labels.push_back({title, heading, Qt::AlignLeft, strong_face, t.text});
        const QString rule =
            QString("%1 %2 lives in slot %2 % %3").arg(noun(), QString::fromStdString(axis().name)).arg(slot_count);
        const double indent = strong_face.width_of(title) + 8;
        if (heading.x() + indent + note_face.width_of(rule) <= panel_.box.right()) {
            layer.labels.push_back({rule, heading + QPointF(indent, 0), Qt::AlignLeft, note_face, t.muted});
        }
        for (int slot = 0; slot < slot_count; ++slot) {
            add_slot(slot, slot_count,
                     {ring.left(), ring.top() + slot * height, ring.width(), height - std::min(panel_.gap, 2.0)},
                     layer);
        }
        if (slot_count > 1) {
            const double top = ring.top() + height / 2 - 1;
            const double bottom = top + (slot_count - 1) * height;
            const double x = ring.left() - 18;
            layer.strokes.push_back(
                {Stroke::Kind::Wrap, {{x, bottom}, {x - 13, bottom}, {x - 13, top}, {x + 1, top}}, t.edge});
        }
    }

private:
    /// To or from spots in which the lines are always rows.
    QRect turned(const QRect& spots) const {
        return runs_down_ ? spots : QRect(spots.topLeft().transposed(), spots.size().transposed());
    }
    const Trace::Dimension& axis() const { return sight_.trace[grid_].dimensions[facts_.window]; }
    QString noun() const { return facts_.plane.down() < 0 ? "point" : runs_down_ ? "row" : "column"; }

    CellId cell_at(int line, int along) const {
        return facts_.plane.cell_at(sight_.slices[grid_.index], runs_down_ ? QPoint(along, line) : QPoint(line, along));
    }

    int slots_along(int dimension) const {
        if (!room_) {
            return 0;
        }
        const auto& folds = sight_.trace[room_].folds;
        const auto fold = std::ranges::find(folds, dimension, &Trace::Room::Fold::dimension);
        return fold == folds.end() ? 0 : fold->slot_count;
    }

    LineState state_of(int line) const {
        const QRect spots =
            turned(region_.isEmpty() ? QRect(0, 0, facts_.plane.columns(), facts_.plane.rows()) : region_);
        LineState state = LineState::NotYet;
        for (int along = spots.left(); along <= spots.right() && state != LineState::Live; ++along) {
            if (const CellId cell = cell_at(line, along)) {
                const CellState::Kind kind = sight_.replay.state_of(cell, sight_.tick).kind;
                state = std::max(state, kind == CellState::Kind::Live    ? LineState::Live
                                        : kind == CellState::Kind::Spent ? LineState::Spent
                                        : kind == CellState::Kind::Freed ? LineState::Freed
                                                                         : LineState::NotYet);
            }
        }
        return state;
    }

    /// In full, in one word, and what may stand under it.
    std::array<QString, 3> words_for(int first, int last, LineState state) const {
        const bool is_ring = facts_.slot_count > 0 && room_;
        switch (state) {
        case LineState::NotYet:
            return {"not yet", "not yet", ""};
        case LineState::Freed:
            return {"freed", "freed", is_ring && turned(region_).top() <= first ? "slots reused" : ""};
        case LineState::Spent:
            return {"spent", "spent", "still in memory"};
        case LineState::Live:
            break;
        }
        return {"live window", "live",
                first == last ? QString("%1 %2").arg(noun()).arg(axis().min + first)
                              : QString("%1s %2 to %3").arg(noun()).arg(axis().min + first).arg(axis().min + last)};
    }

    void add_bracket(int first, int last, LineState state, Layer& layer) const {
        const Theme& t = theme();
        const bool is_live = state == LineState::Live;
        const QRectF lines = panel_.box_of(turned(QRect(0, first, 1, last - first + 1))).adjusted(1, 1, -1, -1);
        const double near =
            (runs_down_ ? panel_.brackets.left() : panel_.brackets.top()) + (sight_.detail == Detail::Full ? 7 : 4);
        const double from = runs_down_ ? lines.top() : lines.left();
        const double to = runs_down_ ? lines.bottom() : lines.right();
        const auto at = [&](double out, double along) {
            return runs_down_ ? QPointF(near + out, along) : QPointF(along, near + out);
        };
        layer.strokes.push_back({is_live ? Stroke::Kind::LiveBracket : Stroke::Kind::Bracket,
                                 {at(0, from), at(5, from), at(5, to), at(0, to)},
                                 is_live ? sight_.colours[grid_.index] : t.edge});
        if (sight_.detail == Detail::Bare) {
            return;
        }
        const auto [full, brief, note] = words_for(first, last, state);
        const Face face{11, false, is_live};
        const QColor colour = is_live ? t.text : t.muted;
        const double middle = (from + to) / 2;
        if (!runs_down_) {
            const QString words = face.width_of(full) <= to - from ? full : brief;
            if (face.width_of(words) <= to - from + 6) {
                layer.labels.push_back({words, at(14, middle), Qt::AlignHCenter, face, colour});
            }
        } else if (sight_.detail == Detail::Full && !note.isEmpty() && to - from >= 24) {
            layer.labels.push_back({full, at(13, middle - 7), Qt::AlignLeft, face, colour});
            layer.labels.push_back({note, at(13, middle + 7), Qt::AlignLeft, {10}, t.faint});
        } else if (to - from >= 8) {
            layer.labels.push_back(
                {sight_.detail == Detail::Full ? full : brief, at(11, middle), Qt::AlignLeft, face, colour});
        }
    }

    void add_slot(int slot, int slot_count, const QRectF& box, Layer& layer) const {
        const Theme& t = theme();
        const QRect region = turned(region_);
        const int other = runs_down_ ? facts_.plane.across() : facts_.plane.down();
        const int other_slots = slots_along(other);
        const int length = turned(QRect(0, 0, facts_.plane.columns(), facts_.plane.rows())).width();
        const auto place_of = [&](int along) {
            return other_slots == 0
                       ? along
                       : int(euclidean_mod(sight_.trace[grid_].dimensions[other].min + along, other_slots));
        };
        const auto box_at = [&](int place) {
            return QRectF(box.left() + place * panel_.pitch, box.top(), panel_.pitch - panel_.gap, box.height());
        };

        std::map<int, CellMark> marks;
        const CellMarker marker(sight_, grid_);
        std::vector<int> held;
        bool is_live = false;
        for (int line = region.top(); line <= region.bottom(); ++line) {
            for (int along = region.left();
                 along <= region.right() && euclidean_mod(axis().min + line, slot_count) == slot; ++along) {
                const CellId cell = cell_at(line, along);
                if (const EventId store = cell ? sight_.held_in(room_, cell) : EventId()) {
                    const CellMark& mark = marks[place_of(along)] =
                        marker.mark_held(cell, store, box_at(place_of(along)));
                    is_live = is_live || mark.look != CellMark::Look::Spent;
                    held.push_back(axis().min + line);
                }
            }
        }
        for (int place = 0; place < length; ++place) {
            const bool exists =
                other_slots > 0 ? place < other_slots : place >= region.left() && place <= region.right();
            if (marks.contains(place)) {
                layer.slots_of_rings.push_back(marks[place]);
            } else if (exists || region.isEmpty()) {
                layer.slots_of_rings.push_back(
                    plain_mark(region.isEmpty() ? CellMark::Look::NotYet : CellMark::Look::Allocated,
                               sight_.colours[grid_.index]));
                layer.slots_of_rings.back().box = box_at(place);
            }
        }
        const double middle = box.center().y();
        layer.labels.push_back({QString::number(slot), {box.left() - 8, middle}, Qt::AlignRight, axis_face, t.faint});
        layer.labels.push_back({slot_words(held, is_live, slot_count),
                                {box.right() + 8, middle},
                                Qt::AlignLeft,
                                {box.height() < 14 ? 10 : 11},
                                is_live ? t.text : t.faint});
    }

    /// `held` has the line of each cell in the slot, in order.
    QString slot_words(const std::vector<int>& held, bool is_live, int slot_count) const {
        const bool is_full = sight_.detail == Detail::Full;
        if (held.empty()) {
            return room_ ? "empty" : "";
        }
        const QString name = is_full || runs_down_ ? noun() + " " : noun() == "column" ? "col. " : "";
        if (held.front() != held.back()) {
            return (is_full ? name : QString()) + QString("%1 → %2").arg(held.front()).arg(held.back());
        }
        const bool has_next = is_full && !is_live && held.back() + slot_count - axis().min <= turned(region_).bottom();
        return name + QString::number(held.back()) +
               (has_next ? QString(", next %1").arg(held.back() + slot_count) : QString());
    }

    const Sight& sight_;
    GridId grid_;
    const GridFacts& facts_;
    const Panel& panel_;
    bool runs_down_;
    RoomId room_;
    QRect region_;
};

} // namespace

void add_window(const Sight& sight, GridId grid, Layer& layer) {
    const Panel& panel = sight.panel(grid);
    if (panel.brackets.isEmpty()) {
        return;
    }
    const WindowLines lines(sight, grid);
    if (panel.cells.intersects(sight.layout.field)) {
        lines.add_brackets(layer);
    }
    if (panel.ring.intersects(sight.layout.field)) {
        lines.add_ring(layer);
    }
}

} // namespace lw::board
