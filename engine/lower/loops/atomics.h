#pragma once

#include "engine/lower/lowering.h"

#include <optional>

namespace lw {

/// Whether the turns of a parallel or GPU loop may meet in one element in this Atomic.
bool is_contended(const Lowering& cx, StmtId atomic);

/// Whether the turns of a Loop may meet in one element of the Func of this Atomic.
bool turns_may_meet(const Lowering& cx, StmtId atomic, PlaceId loop);

/// A Store that folds a term into the element that it writes, as `f(x) += g(r)` does.
struct Accumulation {
    StmtId store;
    /// Associative and commutative.
    Op op = Op::Add;
    /// It reads nothing that the Atomic writes.
    Expr term;
};

/// What an Atomic does, if all of it is such Stores, each to a buffer of its own.
std::optional<std::vector<Accumulation>> as_accumulations(Ir& ir, StmtId atomic);

} // namespace lw
