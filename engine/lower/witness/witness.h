#pragma once

#include "engine/ir/ir.h"

namespace lw {

/// What a trace needs to know of a store, or of one that a tail's guard skips, and could not tell from the finished
/// program. Passes carry it as a flat list of expressions, which they rewrite but never act on.
struct Witness {
    struct Loop {
        /// Absent for the early turns that fill sliding windows.
        PlaceId place;
        Expr value;
        Range range;
    };

    /// The Point, which of its Func's values is stored, and which of its stores that is.
    PlaceId point;
    int element = 0;
    int write = 0;
    /// Those around the statement, outermost first.
    std::vector<Loop> loops;
    /// Of a guard: the stage's loops behind it. Each value is a variable that nothing binds.
    std::vector<Loop> skipped;
    /// As the algorithm has them. Where a guard fails, they are those that it kept the store from.
    std::vector<Expr> coordinates;
    /// The value of each RVar.
    std::vector<Expr> reduction;
    /// Whether it lies beyond the end of what some split divides, and whether in a tile that was moved back.
    Expr is_past;
    Expr is_shifted;
};

/// A guard may have several, one after another.
void append_witness(Ir& ir, const Witness& witness, std::vector<Expr>& list);
std::vector<Witness> witnesses_in(std::span<const Expr> list);

/// For a guard that is copied around a part of its body. Only the copy that has the stores keeps the witness, so that
/// what they skip is told once.
void drop_stray_witness(const Ir& ir, If& guard);

/// That of a Store or an If. Empty for any other statement.
std::span<const Expr> witness_of(const Stmt& stmt);

} // namespace lw
