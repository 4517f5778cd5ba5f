#pragma once

#include "engine/analysis/listing/reading.h"
#include "engine/base/listing.h"

namespace lw {

// A pass is named by its index in `Lowered::passes`.

/// The code as a pass left it. With -1, the algorithm that the first pass was given.
Listing list_pass(LoweredReading& reading, int pass);

/// Whether a pass left anything otherwise than it found it. This lists nothing, and is quick.
bool pass_acts(const LoweredReading& reading, int pass);

/// `after`, with the lines that `before` lacks marked as added. A line that has only moved inwards or outwards is the
/// same line.
Listing with_additions(const Listing& before, Listing after);
/// The same, with the removed lines put in. What holds no change starts folded.
Listing with_all_changes(const Listing& before, const Listing& after);
/// Of such a listing: its lines after `+`, `-` or a space.
std::string changes_text(const Listing& listing);

} // namespace lw
