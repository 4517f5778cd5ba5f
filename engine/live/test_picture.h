#pragma once

#include "engine/live/array.h"

namespace lw {

/// Draws a town by the water at dusk, which has edges at every angle, corners, gradients, fine texture and colour.
///
/// Floats span 0 to 1, and integers 0 to their maximum, or to 255 if they are wider than 16 bits. With three or four
/// channels it is in colour, otherwise grey; further slices are shifted copies. One dimension gets a signal instead.
void fill_test_picture(Array& array);

} // namespace lw
