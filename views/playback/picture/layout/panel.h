#pragma once

#include "views/playback/picture/layout/lettering.h"
#include "views/playback/picture/layout/run_facts.h"

#include <QRectF>

namespace lw::board {

/// How much is written round a grid.
enum class Detail : uint8_t {
    Full,
    /// No remark, and a bracket has one word.
    Brief,
    /// Its name alone.
    Bare,
};

/// A grid whose cells lie closer than this is drawn as one picture.
constexpr double least_drawn_pitch = 8;

/// The place of one grid, with all that is written round it.
struct Panel {
    GridId grid;
    /// Of panels, from 0.
    int row = 0;
    QRectF box;
    /// The lines of the name and of the remark and slices. The second may have no height.
    QRectF title;
    QRectF subtitle;
    QRectF cells;
    /// From one cell to the next, and the part of that which is left empty.
    double pitch = 0;
    double gap = 0;
    /// Each is empty where there is none.
    QRectF brackets;
    QRectF ring;

    QRectF box_of(const QRect& spots) const;
    QRectF box_of(QPoint spot) const { return box_of(QRect(spot, spot)); }
    /// In spots and their fractions.
    QPointF to_spots(QPointF point) const { return (point - cells.topLeft()) / pitch; }
    /// Those that lie in an area, if only in part.
    QRect spots_in(const QRectF& area) const;
    void move_by(QPointF offset);
};

struct PanelStyle {
    Detail detail = Detail::Full;
    double pitch = 0;
    /// Every grid of a run has the line, or none, so that their rows are level.
    bool has_subtitle = false;
    bool may_have_ring = true;
};

/// With its corner at the origin.
Panel make_panel(const Trace::Grid& grid, const GridFacts& facts, const PanelStyle& style);

Face name_face(Detail detail);
double slice_control_width(const Trace::Dimension& dimension);

constexpr double ring_heading = 24;
constexpr double swatch_room = 16;

} // namespace lw::board
