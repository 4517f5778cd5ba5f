#pragma once

#include "engine/live/array.h"

namespace lw {

/// Draws a town by the water at dusk, which has edges at every angle, corners, gradients, fine texture and colour.
///
/// Integers span 0 to their type's maximum (wider ones, 16 bits) and floats 0 to 1. With a dimension of three or four
/// channels it is in colour, otherwise grey; further slices are shifted copies. One dimension gets a signal instead.
void fill_test_picture(Array& array);

} // namespace lw
