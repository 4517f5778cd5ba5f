#pragma once

#include "engine/lower/nests/stage_loops.h"
#include "engine/lower/witness/witness.h"

namespace lw {

/// Where a statement of a stage stands, for its witness.
struct WitnessSite {
    PlaceId point;
    const NestLoops::Position& position;
    /// Those around the statement, outermost first.
    const std::vector<Witness::Loop>& loops;
};

/// Of the Store that makes one of the Point's writes, at these coordinates. Empty unless witnesses are asked for.
std::vector<Expr> store_witness(Lowering& cx, const WitnessSite& site, size_t write, const std::vector<Expr>& stored);

/// Of a tail's guard in a turn of `level`. It leaves out the writes whose coordinates depend on the data.
std::vector<Expr> guard_witness(Lowering& cx, const WitnessSite& site, PlaceId level);

} // namespace lw
