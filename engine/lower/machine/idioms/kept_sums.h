#pragma once

#include "engine/lower/machine/values.h"

namespace lw::machine {

/// One store for each place that every turn of a serial loop writes, and that no other access inside it overlaps.
/// Those places can stay in registers while the loop runs. LLVM sees that for one place itself, but not for the rows of
/// a tile, whose distance in a buffer from outside the unit it does not know.
std::vector<const Store*> sums_to_keep(const Ir& ir, StmtId loop, Values& values);

} // namespace lw::machine
