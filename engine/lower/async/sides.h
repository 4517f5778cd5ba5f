#pragma once

#include "engine/lower/lowering.h"

namespace lw {

/// Some statements, split between two threads. Each side has the loops, guards and lets that it needs.
struct Sides {
    StmtId producer;
    StmtId consumer;
    /// The Storages of the Funcs that go with the producer because it reads them, and that are not computed inside it.
    std::vector<PlaceId> taken_along;
    /// If there is one, a Storage that both sides need while it is being filled. Then there are no sides.
    PlaceId shared;
};

/// Separates some productions of one storage from all else. Needs their Signals in place.
Sides split_sides(Lowering& cx, StmtId body, std::span<const PlaceId> productions);

} // namespace lw
