#pragma once

// What there is to read before the first pass that writes statements.

#include "engine/analysis/listing/reading.h"
#include "engine/base/listing.h"

namespace lw {

/// The definitions that the outputs need, producers first, perhaps under the constraints that are in force.
Listing list_algorithm(const LoweredReading& reading, bool with_constraints);
/// The same with the inlined Funcs written out.
Listing list_inlined(const LoweredReading& reading);
/// Those definitions in the loops of the schedule, which have no ranges yet.
Listing list_loop_tree(const LoweredReading& reading);

} // namespace lw
