#pragma once

#include "engine/ir/ir.h"

namespace lw::machine {

/// A store whose value reads what it stored in the turn before, as `f(r) = f(r - 1) * a + g(r)` does. A trip through
/// memory would take longer than the arithmetic, and no turn can start before it is over.
struct Recurrence {
    const Store* store = nullptr;
    /// In the store's value.
    Expr load;
    /// That load in the first turn, in terms of what is known before the loop.
    Expr first;
};

/// Of a serial loop that has no loop or branch inside it.
std::vector<Recurrence> find_recurrences(const Ir& ir, const For& loop);

} // namespace lw::machine
