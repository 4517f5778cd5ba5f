#pragma once

// The gestures that start from a place in the source.

#include "app/window/gestures/key_moves.h"

namespace lw {

/// Switches off the directive at the cursor, or on again, and else the nearest on the cursor's line.
void switch_directive_at_cursor(Mover& mover);
/// Heads the source's context menu with that, and with the moves of what was clicked.
void add_source_menu(Mover& mover, KeyMoves& keys);

} // namespace lw
