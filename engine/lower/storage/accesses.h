#pragma once

#include "engine/ir/ir.h"

#include <unordered_map>

namespace lw {

using CoordinateChange = std::function<void(std::vector<Expr>&)>;

/// Changes the coordinates of each load, Store and Prefetch of some buffers. Only the lets that this changes get new
/// variables.
StmtId change_coordinates(Ir& ir, StmtId program, const std::unordered_map<BufferId, CoordinateChange>& changes);

/// Calls `visit` with the buffer of each load and Prefetch in a statement and those inside it.
void for_each_read(const Ir& ir, StmtId root, const std::function<void(BufferId)>& visit);

} // namespace lw
