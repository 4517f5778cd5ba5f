#include "views/playback/picture/layout/panel.h"

#include <algorithm>
#include <cmath>

namespace lw::board {
namespace {

constexpr int most_drawn_slots = 8;

double gutter_width(const Trace::Grid& grid, const Plane& plane) {
    const int dimension = plane.wraps() ? plane.across() : plane.down();
    if (dimension < 0) {
        return 0;
    }
    const Trace::Dimension& axis = grid.dimensions[dimension];
    const qsizetype digits =
        std::max(QString::number(axis.min).size(), QString::number(axis.min + axis.extent - 1).size());
    return 9 + 6 * double(digits);
}

double heading_width(const Trace::Grid& grid, const GridFacts& facts, Detail detail) {
    double slices = 0;
    for (const int dimension : facts.plane.sliced()) {
        slices += slice_control_width(grid.dimensions[dimension]) + 4;
    }
    double title =
        swatch_room + std::min(name_face(detail).width_of(facts.name), detail == Detail::Bare ? 84.0 : 170.0);
    if (detail == Detail::Full) {
        title += 8 + code_face.width_of(facts.shape);
        slices += note_face.width_of(facts.remark.section(", ", 0, 0)) + 4;
    }
    return std::ceil(std::max(title, slices));
}

} // namespace

QRectF Panel::box_of(const QRect& spots) const {
    return {cells.left() + spots.left() * pitch, cells.top() + spots.top() * pitch, spots.width() * pitch - gap,
            spots.height() * pitch - gap};
}

QRect Panel::spots_in(const QRectF& area) const {
    const QRectF seen = area & cells;
    if (seen.isEmpty()) {
        return {};
    }
    const QPointF first = to_spots(seen.topLeft());
    const QPointF last = to_spots(seen.bottomRight()) - QPointF(1e-6, 1e-6);
    return {QPoint(int(first.x()), int(first.y())), QPoint(int(last.x()), int(last.y()))};
}

void Panel::move_by(QPointF offset) {
    for (QRectF* part : {&box, &title, &subtitle, &cells, &brackets, &ring}) {
        part->translate(offset);
    }
}

Face name_face(Detail detail) {
    return {detail == Detail::Full ? 15 : detail == Detail::Brief ? 13 : 11, true, true};
}

double slice_control_width(const Trace::Dimension& dimension) {
    const QString widest =
        QString::number(dimension.min < 0 ? -std::max(-dimension.min, dimension.min + dimension.extent)
                                          : dimension.min + dimension.extent - 1);
    return std::ceil(36 + axis_face.width_of(QString::fromStdString(dimension.name) + " = " + widest));
}

Panel make_panel(const Trace::Grid& grid, const GridFacts& facts, const PanelStyle& style) {
    const Plane& plane = facts.plane;
    const bool is_bare = style.detail == Detail::Bare;
    const bool is_full = style.detail == Detail::Full;
    Panel panel{.pitch = style.pitch, .gap = style.pitch >= 16 ? 2.0 : style.pitch >= least_drawn_pitch ? 1.0 : 0.0};

    // A window that is lost among its lines needs no bracket.
    const bool has_window = facts.window >= 0 && style.pitch >= 4;
    const bool runs_down = has_window && facts.window == plane.down();
    const bool runs_across = has_window && facts.window == plane.across() && !plane.wraps();
    const bool has_ring = (runs_down || runs_across) && facts.slot_count > 0 && facts.slot_count <= most_drawn_slots &&
                          style.may_have_ring && !is_bare;
    const double left = is_bare ? 0 : std::max(gutter_width(grid, plane), has_ring ? 32.0 : 0.0);
    const double title_height = is_full ? 21 : is_bare ? 17 : 19;
    const double subtitle_height = style.has_subtitle ? 19 : 0;
    panel.cells = QRectF(left, title_height + subtitle_height + (is_bare ? 3 : 18),
                         std::max(1.0, plane.columns() * panel.pitch - panel.gap),
                         std::max(1.0, plane.rows() * panel.pitch - panel.gap));

    double right = panel.cells.right();
    double bottom = panel.cells.bottom();
    const double beside = is_full ? 104 : is_bare ? 10 : 54;
    if (runs_down) {
        panel.brackets = QRectF(right, panel.cells.top(), beside, panel.cells.height());
        right += beside;
    } else if (runs_across) {
        panel.brackets = QRectF(left, bottom, panel.cells.width(), is_bare ? 10 : 28);
        bottom = panel.brackets.bottom();
    }
    if (has_ring) {
        const int length = runs_down ? plane.columns() : plane.rows();
        const double slot = std::clamp(panel.pitch, 13.0, is_full || panel.pitch > 30 ? 20.0 : 16.0);
        panel.ring = QRectF(left, bottom + 6 + ring_heading, length * panel.pitch - panel.gap, facts.slot_count * slot);
        right = std::max({right, panel.ring.right() + beside, left + (is_full ? 230 : 70)});
        bottom = panel.ring.bottom();
    }
    right = std::ceil(std::max(right, left + heading_width(grid, facts, style.detail)));
    panel.title = QRectF(left, 0, right - left, title_height);
    panel.subtitle = QRectF(left, title_height, right - left, subtitle_height);
    panel.box = QRectF(0, 0, right, std::ceil(bottom));
    return panel;
}

} // namespace lw::board
