#pragma once

#include <QColor>

namespace lw {

/// Of a thread or a block, by its number from 0.
QColor worker_colour(int32_t number);
/// The ramp of a visiting order, from the first store at 0 to the last at 1.
QColor order_colour(double share);
/// For text and marks on that fill.
QColor ink_on(const QColor& fill);

} // namespace lw
