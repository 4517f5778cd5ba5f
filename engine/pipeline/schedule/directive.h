#pragma once

#include "engine/base/device_api.h"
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
    /// Where the source names the tail, if it does.
    Span tail_span;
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

/// `parallel`, `vectorize`, `unroll`, `serial`, `gpu_blocks`, `gpu_threads` or `gpu_lanes`, of a whole loop.
struct Mark {
    VarRef var;
    LoopKind kind = LoopKind::Serial;
    /// For the GPU kinds.
    DeviceApi api = DeviceApi::DefaultGpu;
};

/// `partition` and its kin. Without loops, it is for all that the stage has.
struct SetPartition {
    std::vector<VarRef> vars;
    Partition policy = Partition::Auto;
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

/// `hoist_storage` and `hoist_storage_root`.
struct HoistAt {
    LoopLevel level;
};

/// An undefined min leaves the min to be inferred.
struct Bound {
    VarRef var;
    Range range;
};

/// `align_bounds`, or without a remainder `align_extent`.
struct AlignBounds {
    VarRef var;
    Expr modulus;
    Expr remainder;
};

/// Innermost in memory first.
struct ReorderStorage {
    std::vector<VarRef> vars;
};

/// `align_storage`, `bound_storage` or `fold_storage`.
struct ShapeStorage {
    enum class Kind : uint8_t { Align, Bound, Fold };

    Kind kind = Kind::Align;
    VarRef var;
    Expr value;
    bool folds_forward = true;
};

struct StoreIn {
    MemoryType memory = MemoryType::Auto;
};

struct Async {};

struct RingBuffer {
    Expr extent;
};

struct Memoize {
    /// It may be undefined.
    Expr eviction_key;
};

struct MakeAtomic {
    /// The user vouches that the update is associative.
    bool is_trusted = false;
};

struct AllowRaces {};

/// Adds a specialization to the end of the stage's list. See `find_specialization`.
struct Specialize {
    /// Undefined for `specialize_fail`.
    Expr condition;
    std::string failure;
};

/// `in` or `clone_in`. Calls are redirected by `finish_schedule`. See `find_wrapper`.
struct Wrap {
    /// A new Func with no definition, which this defines.
    FuncId wrapper;
    /// If there are none, all that have no wrapper of their own.
    std::vector<FuncId> consumers;
    bool is_clone = false;
};

/// Moves an update's work to a new Func, which keeps one partial result for each value of some RVars.
struct RFactor {
    struct Kept {
        VarRef rvar;
        /// What stands for it in the new Func.
        VarRef var;
    };

    /// A new Func with no definition, which this defines.
    FuncId intermediate;
    std::vector<Kept> kept;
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
    std::variant<Split, Fuse, Rename, Reorder, Mark, SetPartition, ComputeAt, StoreAt, HoistAt, Bound, AlignBounds,
                 ReorderStorage, ShapeStorage, StoreIn, Async, RingBuffer, Memoize, MakeAtomic, AllowRaces, Specialize,
                 Wrap, RFactor, ComputeWith, PrefetchAhead, Unscheduled>
        action;
};

template <typename... Actions>
bool is_one_of(const Directive& directive) {
    return (std::holds_alternative<Actions>(directive.action) || ...);
}

/// Checks a directive and, if it is legal, applies and records it. If not, it reports why and changes nothing.
/// Whether a LoopLevel is legal depends on the whole schedule, so lowering checks that.
bool schedule(Pipeline& pipeline, const Directive& directive, Diagnostics& diagnostics);

/// To be called once, when all Funcs are defined, all directives applied and the outputs known.
/// Redirects calls to wrappers and clones. Returns false if it reports an error.
bool finish_schedule(Pipeline& pipeline, Diagnostics& diagnostics);

/// The specialization of a stage that has an equal condition, if there is one. Asking again gives it, and adds none.
StageId find_specialization(const Pipeline& pipeline, StageId stage, Expr condition);
/// The wrapper or clone of `func` that is for just these consumers, if there is one.
FuncId find_wrapper(const Pipeline& pipeline, FuncId func, const std::vector<FuncId>& consumers);

/// Says that none of these stages of one Func has the loop, what became of it, and which loops there are.
void report_missing_loop(const Pipeline& pipeline, const std::vector<StageId>& stages, VarRef var,
                         Diagnostics& diagnostics);

} // namespace lw
