#pragma once

#include "engine/analysis/listing/reading.h"
#include "engine/lower/bounds/trail.h"

namespace lw {

enum class BoundEnd : uint8_t { Min, Max };

/// One step on the way to an end of a region, with the value that the end has after it.
struct BoundLink {
    enum class Kind : uint8_t {
        /// A chain starts with what the caller asks of an output, what one turn of a level covers, or an RDom, unless
        /// it starts with a Read at a fixed or unknown index.
        Output,
        Turn,
        Reduction,
        Read,
        /// By `bound` and its kin.
        Widened,
        /// The Func's later updates read more of it.
        Updates,
        /// Only the rest is new.
        Slid,
    };

    Kind kind = Kind::Read;
    /// The Func, and the Var or RVar, that the value is a coordinate of.
    FuncId func;
    VarId var;
    std::optional<int64_t> value;
    /// The stage that runs, or reads.
    StageId stage;
    /// The access, the splits or the directives.
    std::vector<OriginId> origins;
    /// Of a Read: it adds a constant to the value before; it is at an index that is read from memory; and the inlined
    /// Func in which the access is written.
    bool is_offset = false;
    bool depends_on_data = false;
    FuncId through;
    /// An access that mirrors leads from one end to the other.
    BoundEnd end = BoundEnd::Max;
};

using BoundChain = std::vector<BoundLink>;

/// What a level asks of a Production. Null if bounds inference had no need to know.
const BoundsTrail::Region* region_at(const Lowered& lowered, PlaceId level, PlaceId production);

/// From the outermost cause to an end of `region.whole`, or of `region.fresh`. Of several consumers or accesses it
/// follows the one that decides at the current values.
BoundChain trace_bound(LoweredReading& reading, const BoundsTrail::Region& region, int dimension, BoundEnd end,
                       bool fresh);

/// The Production that a place of one of its stages is in.
PlaceId production_around(const LoopTree& tree, PlaceId place);
/// The splits that lead from a Var of the definition to a loop, outermost first, and that Var. It has none if a fuse
/// is on the way.
struct LoopDescent {
    VarId var;
    std::vector<DirectiveId> directives;
};
LoopDescent descent_of(const Stage& stage, VarId loop);

} // namespace lw
