#pragma once

#include "engine/base/listing.h"
#include "engine/lower/loop_tree.h"

namespace lw {

class Ir;

/// A tail of just one turn is no loop any more, and so has no label. Gathers each under a folded line that says what it
/// is.
void label_peeled_tails(Listing& listing, const Ir& ir, const LoopTree& tree);

} // namespace lw
