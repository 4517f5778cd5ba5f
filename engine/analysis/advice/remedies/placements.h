#pragma once

#include "engine/analysis/advice/finding.h"

namespace lw::advising {

/// The places that are worth trying for some Funcs together: sliding and whole in the loops that all their consumers
/// share, and the root. Each remedy also gives them the vectors, tasks or threads that suit the place.
Remedies placements(const Situation& situation, const std::vector<FuncId>& funcs);
Remedy at_root(const Situation& situation, const std::vector<FuncId>& wanted);
/// Nothing for an output or a Func with updates.
Remedies inlining(const Situation& situation, FuncId func);

} // namespace lw::advising
