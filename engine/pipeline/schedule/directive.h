#pragma once

#include "engine/base/diagnostics.h"
#include "engine/ir/stmt.h"

namespace lw {

struct Pipeline;

/// A Var or RVar as a directive names it.
struct VarRef {
    VarId var;
    Span span;
};

enum class Tail : uint8_t {
    Auto,
    GuardWithIf,
    RoundUp,
    ShiftInwards,
    Predicate,
    PredicateLoads,
    PredicateStores,
    ShiftInwardsAndBlend,
    RoundUpAndBlend,
};

/// Whether a loop's edges and tail are split from its steady state.
enum class Partition : uint8_t { Auto, Never, Always };

/// Where the turns of a shared loop that one stage has lie among those of the other. Auto is None.
enum class LoopAlignment : uint8_t { Auto, Start, End, None };

/// What becomes of a prefetch that would reach outside the buffer.
enum class PrefetchBounds : uint8_t { Clamp, GuardWithIf, NonFaulting };

std::string_view to_string(Tail tail);

/// Either new loop may keep the old name. The loops made from an RVar behave as RVars, whatever their variables' role.
struct Split {
    VarRef old;
    VarRef outer;
    VarRef inner;
    /// An int32.
    Expr factor;
    Tail tail = Tail::Auto;
};

struct Fuse {
    VarRef inner;
    VarRef outer;
    VarRef fused;
};

struct Rename {
    VarRef old;
    VarRef name;
};

/// Innermost first.
struct Reorder {
    std::vector<VarRef> vars;
};

/// `parallel`, `vectorize`, `unroll` or `serial`, of a whole loop.
struct Mark {
    VarRef var;
    LoopKind kind = LoopKind::Serial;
};

/// A loop of some Func, the root, or nowhere.
struct LoopLevel {
    enum class Kind : uint8_t { Inline, Root, Loop };

    Kind kind = Kind::Inline;
    FuncId func;
    /// It may be `Pipeline::outermost`.
    VarRef var;
    /// The number of one stage of the Func, or -1 for each that has the loop.
    int stage = -1;
};

/// Also `compute_root` and `compute_inline`.
struct ComputeAt {
    LoopLevel level;
};

/// Also `store_root`.
struct StoreAt {
    LoopLevel level;
};

/// An undefined min leaves the min to be inferred.
struct Bound {
    VarRef var;
    Range range;
};

/// A stage runs in another's loops, from the outermost to that of the level.
struct ComputeWith {
    /// A Loop, whose `stage` is not -1.
    LoopLevel level;
    /// Of the shared loops that are not Auto.
    std::vector<std::pair<VarRef, LoopAlignment>> alignments;
};

/// In each turn of `at`, asks for what the loop's body would read if `from` were `offset` turns further.
struct PrefetchAhead {
    /// A Func, or else an input.
    FuncId func;
    BufferId buffer;
    VarRef at;
    VarRef from;
    Expr offset;
    PrefetchBounds bounds = PrefetchBounds::GuardWithIf;
};

/// Says that an update is meant to keep its default loops.
struct Unscheduled {};

/// One primitive step of a schedule. `tile` and `vectorize(x, 8)` are several, with one origin.
struct Directive {
    /// The call, from the directive's name to its closing parenthesis.
    OriginId origin;
    /// For directives of a whole Func, its pure definition.
    StageId stage;
    std::variant<Split, Fuse, Reorder, Mark, ComputeAt, StoreAt, Bound, Unscheduled> action;
};

/// Checks a directive and, if it is legal, applies and records it. If not, it reports why and changes nothing.
/// Whether a LoopLevel is legal depends on the whole schedule, so lowering checks that.
bool schedule(Pipeline& pipeline, const Directive& directive, Diagnostics& diagnostics);

/// Says that none of these stages of one Func has the loop, what became of it, and which loops there are.
void report_missing_loop(const Pipeline& pipeline, const std::vector<StageId>& stages, VarRef var,
                         Diagnostics& diagnostics);

} // namespace lw
