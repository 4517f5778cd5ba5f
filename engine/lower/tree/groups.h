#pragma once

#include "engine/lower/lowering.h"

namespace lw {

/// Funcs that `compute_with` ties together, or one that it does not.
using Group = std::vector<FuncId>;

/// The Funcs that are not inlined, each group after all that it reads. Rejects a `compute_with` that cannot be.
std::vector<Group> groups_in_order(Lowering& cx);

/// The definitions of these Funcs that have loops of their own from the outermost on, in an order in which they can
/// run. The Funcs are those of a group that one level needs.
std::vector<StageId> nests_in_order(Lowering& cx, const Group& funcs);

/// The definitions of these Funcs that are computed with this one.
std::vector<StageId> guests_of(const Lowering& cx, const Group& funcs, StageId host);

/// How many loops a guest shares with a variant of its host. Rejects loops that do not match.
size_t shared_depth(Lowering& cx, StageId guest, StageId host);

/// Rejects shared loops under a Stage place in which a definition would not see all that the one before it has done.
void check_definition_order(Lowering& cx, PlaceId nest);

} // namespace lw
