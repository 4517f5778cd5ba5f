#pragma once

#include "engine/lower/lowering.h"

namespace lw {

/// Reports GPU loops that the target cannot run or that do not nest as blocks, threads and lanes must, and what cannot
/// stand inside them. Warns of what Halide would refuse, and of a GPU target that has nothing to do.
///
/// Without errors, a kernel in the tree is one to three block loops with nothing between them. Inside are no block or
/// parallel loops, at most three thread and lane loops deep, the lanes innermost. No vector loop is around any of them:
/// such a loop is made serial.
void check_gpu_schedule(Lowering& cx);

/// Warns of a lane loop that is longer than a warp, if Halide would otherwise accept it.
void check_lane_count(Lowering& cx, PlaceId loop);

} // namespace lw
