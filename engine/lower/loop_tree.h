#pragma once

#include "engine/pipeline/schedule/directive.h"

namespace lw {

enum class PlaceKind : uint8_t {
    Root,
    /// Where a Func's buffer is allocated. It has no children, and lasts until its last use among its later siblings.
    Storage,
    /// Where a Func is computed. Its children are its Stages and Choices. The Productions of Funcs that share loops
    /// stand one inside the other, and the innermost has the Stages of all.
    Production,
    /// A definition with specializations. Its children are Stages and Choices, of which the first whose condition
    /// holds runs.
    Choice,
    /// One definition. Its children are what is stored and computed at `Var::outermost()`, and then its `next`.
    Stage,
    /// Its children are what is stored and computed in each turn, and its `next`. In the innermost loop that another
    /// stage shares, that Stage stands before or after `next`, and has only its other loops.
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
    /// A constant, unless `fold_storage` gave it.
    Expr factor;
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

    /// Stage and Loop: the stage's next Loop, or its Point.
    PlaceId next;
    /// A child of a Choice, but for one that runs if no other does.
    Expr condition;

    /// Loop: the schedule's Var, and the variable and range that it runs with.
    VarId name;
    LoopKind loop_kind = LoopKind::Serial;
    Partition partition = Partition::Auto;
    VarId var;
    Range range;

    /// Storage: one buffer for each of the Func's values. Those of an output are the caller's.
    std::vector<BufferId> buffers;
    std::vector<Fold> folds;
    /// Storage: the level further out that `hoist_storage` names, if any.
    PlaceId hoisted_to;
    /// Storage: the shape, after folding. Production: what it computes each time.
    std::vector<Range> region;

    /// Production: the Root, Stage, Loop or Point at which it is computed.
    PlaceId level;
    /// Production, and a Stage or Point: where its Func is stored.
    PlaceId storage;
    /// Production: the Stage or Choice of each definition, wherever it stands.
    std::vector<PlaceId> definitions;
    std::vector<Slide> slides;
};

/// A Func that is inlined has no place. One that several stages of its consumer need may have several.
using LoopTree = Table<PlaceId, Place>;

constexpr PlaceId root_place{0};

} // namespace lw
