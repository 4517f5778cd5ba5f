#pragma once

#include "engine/ir/ir.h"

namespace lw {

/// Prepares the body of a vector loop for its lanes to run in step. Each buffer that is allocated inside gets a new
/// innermost dimension with one element for each lane, and each loop inside starts at the same value in all lanes.
/// Gives nothing if the size of a buffer differs between lanes and has no constant bound.
StmtId separate_lanes(Ir& ir, const For& loop);

/// A serial loop that runs one statement of a vector loop's body for each lane. `lets` are the variables around the
/// statement that differ between lanes.
StmtId lane_by_lane(Ir& ir, const For& loop, StmtId stmt, const std::vector<VarId>& lets);

} // namespace lw
