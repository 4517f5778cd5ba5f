#pragma once

// The items that only a nest with kernels has. The painter must antialias.

#include "views/loops/nest_layout.h"

#include <QColor>

class QPainter;

namespace lw {

struct DeviceLook {
    /// That of the item's Func.
    QColor color;
    bool selected = false;
    bool hovered = false;
};

/// A plate under all that runs on the device, headed by the sizes of the launch.
void paint_kernel(QPainter& painter, const NestLayout::Item& item, const DeviceLook& look);
/// A bar across the block.
void paint_barrier(QPainter& painter, const NestLayout::Item& item, const DeviceLook& look);
/// A label that points the way of the data: right to the device, left to the host.
void paint_copy(QPainter& painter, const NestLayout::Item& item, const DeviceLook& look);
/// A row at the foot of a card, with a meter whose idle part is hatched.
void paint_idle_threads(QPainter& painter, const QRect& row, const QString& count, double busy_share,
                        const QColor& color);

} // namespace lw
