#pragma once

// The parts of `lay_out_step`.

#include "views/steps/picture/step_marks.h"

namespace lw::placing {

/// Of JetBrains Mono, as a share of its size.
constexpr double code_advance = 0.6;

inline double mixed(double from, double to, double progress) {
    return from + (to - from) * progress;
}

inline QRectF mixed(const QRectF& from, const QRectF& to, double progress) {
    return {from.topLeft() + (to.topLeft() - from.topLeft()) * progress,
            from.size() + (to.size() - from.size()) * progress};
}

/// Where a panel lies.
struct GridPlace {
    QRectF heading;
    QPointF corner;
    double pitch = 0;

    QRectF box_of(const VisitingOrder::Box& box) const {
        return {corner + QPointF(box.column, box.row) * pitch, QSizeF(box.columns, box.rows) * pitch};
    }
};

/// Side by side or one above the other, whichever gives the larger cells.
std::vector<GridPlace> place_grids(const std::vector<OrderPanel>& panels, const QRectF& area);

/// One end of a change. It has no panel if the other end's is new, or goes.
struct PlacedPanel {
    const OrderPanel* panel = nullptr;
    GridPlace place;
};

/// A quiet panel lies under the arrows of dependences, and has no path or boxes of its own.
void add_grid(const PlacedPanel& from, const PlacedPanel& to, double progress, bool is_quiet, StepMarks& marks);
void add_arrows(const std::vector<BrokenArrow>& arrows, const std::vector<GridPlace>& places, double progress,
                StepMarks& marks);

double sketch_width(const std::vector<SketchRow>& rows, QSizeF size);
void add_sketch(const std::vector<SketchRow>& from, const QRectF& from_area, const std::vector<SketchRow>& to,
                const QRectF& to_area, double progress, StepMarks& marks);

} // namespace lw::placing
