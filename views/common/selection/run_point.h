#pragma once

#include "engine/base/id.h"

#include <QRect>
#include <QStringList>

#include <vector>

class QPainter;

namespace lw {

/// Where a thread of a run stands, in the ids of the version that runs. The nest and the listings mark it.
struct RunPoint {
    struct Loop {
        PlaceId place;
        /// `y = 4`, or for the lanes of a vector `xi = 0…3`.
        QString label;
        /// It is in turn `number`, from 0, of `trips`.
        int number = 0;
        int trips = 0;
    };

    /// Outermost first.
    std::vector<Loop> loops;
    /// The store that it makes. All are absent if it makes none.
    StageId stage;
    PlaceId place;
    StmtId stmt;

    /// Null if it is not in that loop.
    const Loop* loop_at(PlaceId loop) const;
};

/// A loop's label, inverted on a small plate.
void paint_loop_value(QPainter& painter, const QPointF& right_centre, const QString& label);
double loop_value_width(const QString& label);
/// A caption, and at the right as many of the last labels as there is room for.
void paint_run_caption(QPainter& painter, const QRect& room, const QString& caption, const QStringList& labels);

} // namespace lw
