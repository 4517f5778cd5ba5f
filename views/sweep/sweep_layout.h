#pragma once

#include "engine/live/compare/sweep.h"
#include "views/common/time_axis.h"

namespace lw {

/// Where the points of a sweep stand on its plot: in equal columns, since its values come in equal steps or factors.
struct SweepLayout {
    struct Mark {
        /// One that has no time stands near the foot.
        QPointF at;
        /// The ends of the bar between its quartiles.
        double top = 0;
        double bottom = 0;
    };

    TimeAxis axis;
    double column = 0;
    /// One for each point.
    std::vector<Mark> marks;

    /// The point whose column holds `position`, or -1.
    int index_at(const QPointF& position) const;
};

/// What is plotted for `ms`: itself or, in a sweep of sizes, the time per point of the output.
double plotted_ms(const Sweep& sweep, const SweepPoint& point, double ms);
/// Whether the runs could not tell it from the best point, which counts as such too.
bool is_as_good_as_best(const Sweep& sweep, size_t index);
SweepLayout lay_out_sweep(const Sweep& sweep, const QSizeF& size);
/// One line on a point: its time and how it stands to the best, or why it has none.
QString describe_point(const Sweep& sweep, size_t index);

} // namespace lw
