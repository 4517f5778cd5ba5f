#pragma once

#include "engine/live/moves/offers.h"

namespace lw {

using Candidates = std::vector<std::pair<Offer::Group, Move>>;

/// As for a node, for a Func that is inlined.
Candidates candidate_moves(const LoweredResult& from, FuncId func);

/// The order of a stage's loops once one of them has gone to where another is.
Move::Reorder moved_loop(const Pipeline& pipeline, StageId stage, size_t from, size_t to);

} // namespace lw
