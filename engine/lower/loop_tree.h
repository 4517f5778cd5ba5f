#pragma once

#include "engine/ir/stmt.h"

namespace lw {

enum class PlaceKind : uint8_t {
    Root,
    /// Where a Func's buffer is allocated. It has no children, and lasts until its last use among its later siblings.
    Storage,
    /// Where a Func is computed. Its children are its Stages.
    Production,
    /// One definition. Its child is its outermost Loop, or its Point if it has no loops.
    Stage,
    /// Its children are what is stored and computed in each turn, and last the stage's next Loop or its Point.
    Loop,
    /// Where one value is stored. Its children are the reductions that are computed for that value alone.
    Point,
};

/// From one turn of `loop` to the next, a production computes only what is new along one dimension.
struct Slide {
    PlaceId loop;
    int dimension = 0;
    /// The extent that must be kept for a turn.
    Expr window;
    /// Whether tails may store outside the region along this dimension.
    bool has_tails = false;
    /// Whether the window is filled by running some turns early, and not all at once in the first turn.
    bool warms_up = false;
};

/// One dimension of a buffer is a ring.
struct Fold {
    int dimension = 0;
    int64_t factor = 0;
    Expr unfolded_extent;
};

/// A node of the loop tree. An Evaluator gives its expressions their values for a typical turn of the loops around it.
struct Place {
    PlaceKind kind = PlaceKind::Root;
    PlaceId parent;
    /// In the order in which they run.
    std::vector<PlaceId> children;
    FuncId func;
    /// For Storage and Production, the pure definition.
    StageId stage;
    /// The directive that put it here or gave it its kind, else the definition.
    OriginId origin;

    /// Loop: the schedule's Var, and the variable and range that it runs with.
    VarId name;
    LoopKind loop_kind = LoopKind::Serial;
    VarId var;
    Range range;

    /// Storage: one buffer for each of the Func's values. Those of an output are the caller's.
    std::vector<BufferId> buffers;
    std::vector<Fold> folds;
    /// Storage: the shape, after folding. Production: what it computes each time.
    std::vector<Range> region;

    /// Production.
    PlaceId storage;
    std::vector<Slide> slides;
};

/// A Func that is inlined has no place. One that several stages of its consumer need may have several.
using LoopTree = Table<PlaceId, Place>;

constexpr PlaceId root_place{0};

} // namespace lw
