#pragma once

#include "views/common/selection.h"
#include "views/loops/nest_layout.h"
#include "views/loops/nest_times.h"

class QPainter;

namespace lw {

/// All that decides how a nest looks.
struct NestScene {
    const NestLayout& layout;
    const NestTimes& times;
    const Selection& selection;
    int hovered = -1;
};

/// Draws what lies in `exposed`, in the layout's coordinates.
void paint_nest(QPainter& painter, const NestScene& scene, const QRect& exposed);

} // namespace lw
