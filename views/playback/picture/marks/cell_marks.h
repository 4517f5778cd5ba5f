#pragma once

#include "views/playback/picture/marks/draw_list.h"
#include "views/playback/picture/marks/sight.h"

namespace lw::board {

/// How a plain cell of that look is drawn in a stage's colour.
CellMark plain_mark(CellMark::Look look, const QColor& hue);
/// The same for one that is being read.
void mark_as_read(CellMark& mark, const QColor& hue, const QColor& outline);
/// The one colour that stands for a mark where its cell is a pixel.
QColor shade_of(const CellMark& mark, const QColor& hue);
/// The fill of a cell whose accesses have had that luck in the cache.
QColor reuse_colour(CellMark::Flag flag);

/// Decides how the cells of one grid look in one tick.
class CellMarker {
public:
    CellMarker(const Sight& sight, GridId grid);

    CellMark mark(CellId cell, const QRectF& box) const;
    /// As it is in one room, which may hold an older value than another's.
    CellMark mark_held(CellId cell, EventId store, const QRectF& box) const;
    /// What is being stored and read does not count.
    QColor shade(CellId cell) const;

private:
    CellMark mark_of(CellId cell, const CellState& state, bool with_text) const;
    CellMark by_state(CellId cell, const CellState& state, bool with_text) const;
    CellMark by_order(CellId cell, const CellState& state, bool with_text) const;
    CellMark by_reuse(CellId cell, const CellState& state) const;
    void add_activity(CellMark& mark, const CellState& state) const;
    void write(CellMark& mark, const QString& text) const;
    int times_computed(CellId cell, const CellState& state) const;

    const Sight& sight_;
    GridId grid_;
    const GridFacts& facts_;
    QColor hue_;
    double side_;
    /// Of values, which are written in all cells of a grid or in none.
    Face face_{0, true};
    int characters_ = 0;
};

} // namespace lw::board
