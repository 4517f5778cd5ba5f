#pragma once

#include "engine/live/array.h"

#include <QImage>

namespace lw::inputs {

/// The first slice, stretched to that size and from black to white. It reads only a few elements for each pixel.
QImage make_thumbnail(const Array& array, QSize wanted);

} // namespace lw::inputs
