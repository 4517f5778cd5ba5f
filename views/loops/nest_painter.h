#pragma once

#include "views/common/selection/run_point.h"
#include "views/common/selection/selection.h"
#include "views/loops/nest_layout.h"
#include "views/loops/nest_times.h"

class QPainter;

namespace lw {

/// All that decides how a nest looks.
struct NestScene {
    const NestLayout& layout;
    const NestTimes& times;
    const Selection& selection;
    /// The keys of the loops whose trip count is a handle for a factor.
    const std::set<std::string>& scrubbable;
    int hovered = -1;
    /// Where a run stands, and the card that stores there.
    const RunPoint* point = nullptr;
    int storing = -1;
};

/// Draws what lies in `exposed`, in the layout's coordinates.
void paint_nest(QPainter& painter, const NestScene& scene, const QRect& exposed);

} // namespace lw
