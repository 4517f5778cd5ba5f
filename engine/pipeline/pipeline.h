#pragma once

#include "engine/ir/ir.h"
#include "engine/pipeline/schedule/directive.h"

#include <unordered_map>

namespace lw {

struct SourceNames;

/// The loops of one stage, as the directives so far have left them.
struct LoopOrder {
    struct Loop {
        VarId var;
        LoopKind kind = LoopKind::Serial;
        /// Made from an RVar, so that it must visit exactly its range.
        bool exact = false;
        /// Its turns may touch the same points, so that their order matters.
        bool ordered = false;
        /// The split or fuse that made it, and the directive that gave it its kind.
        DirectiveId made_by;
        DirectiveId marked_by;
        Partition partition = Partition::Auto;
    };
    /// How loops were made from others. Auto tails are resolved.
    struct Step {
        DirectiveId directive;
        std::variant<Split, Fuse, Rename> action;
    };

    /// Innermost first.
    std::vector<Loop> loops;
    std::vector<Step> steps;
};

struct ReductionVar {
    VarId var;
    /// Of int32, in terms of scalar inputs and the shapes of inputs.
    Range range;
};

/// What a definition says. The fields are those of Stage.
struct Definition {
    std::vector<Expr> args;
    std::vector<Expr> values;
    std::vector<ReductionVar> domain;
    std::vector<Expr> conditions;
};

/// One definition of a Func, `func(args...) = values`, as directives such as `rfactor` and `in` have left it.
struct Stage {
    /// The first whose condition holds runs in place of the stage.
    struct Specialization {
        /// A bool that uses only scalar inputs and shapes. Undefined in the last one, if that is a `specialize_fail`.
        Expr condition;
        /// A copy of the stage that is in no Func's list. Absent if the run fails instead.
        StageId stage;
        std::string failure;
        DirectiveId directive;
    };
    struct Sharing {
        ComputeWith with;
        DirectiveId directive;
    };
    struct Prefetching {
        PrefetchAhead ahead;
        DirectiveId directive;
    };

    FuncId func;
    /// 0 for the pure definition, then 1 for `update(0)` and so on.
    int number = 0;
    /// The whole definition.
    OriginId origin;
    /// Of int32. A Var stands bare, at its place in the pure definition, or not at all.
    std::vector<Expr> args;
    std::vector<Expr> values;
    /// All of its RDom, innermost first.
    std::vector<ReductionVar> domain;
    /// From `where`. A point of the domain is skipped unless all hold, and none is evaluated after one that fails.
    std::vector<Expr> conditions;
    /// As the algorithm has it. No directive changes it, and only the reference evaluator reads it.
    Definition written;

    LoopOrder order;
    bool unscheduled = false;
    DirectiveId atomic_by;
    DirectiveId races_allowed_by;
    std::vector<Specialization> specializations;
    /// The stage that it is a specialization of, if it is one.
    StageId general;
    std::optional<Sharing> sharing;
    std::vector<Prefetching> prefetches;
};

struct Func {
    /// A level and the directive that set it. Without a directive it is the default.
    struct Placement {
        LoopLevel level;
        DirectiveId directive;
    };
    /// From `bound` and `bound_extent`, which give a range, or `align_bounds` and `align_extent`, which give a modulus.
    struct FixedBound {
        int dimension = 0;
        Range range;
        DirectiveId directive;
        Expr modulus;
        /// Of the min. If it is undefined, only the extent is aligned.
        Expr remainder;
    };
    /// A folded int32 and the directive that gave it. Both are absent if none did.
    struct Setting {
        Expr value;
        DirectiveId directive;
    };
    struct StorageDimension {
        int dimension = 0;
        Setting alignment;
        Setting bound;
        Setting fold;
        bool folds_forward = true;
    };

    std::string name;
    OriginId origin;
    /// Set, with `types`, by the pure definition.
    std::vector<VarId> args;
    std::vector<Type> types;
    /// Empty until it is defined.
    std::vector<StageId> stages;
    Placement compute;
    Placement store;
    /// Without a directive, it is allocated where it is stored.
    Placement hoist;
    std::vector<FixedBound> bounds;
    /// One for each dimension, innermost in memory first.
    std::vector<StorageDimension> storage;
    MemoryType memory = MemoryType::Auto;
    DirectiveId memory_by;
    DirectiveId async_by;
    Setting ring_buffer;
    DirectiveId memoized_by;
    /// The Wrap directives that stand between it and its consumers.
    std::vector<DirectiveId> wrapped_by;
    /// The `in`, `clone_in` or `rfactor` that made it, if one did.
    DirectiveId made_by;
    /// The input that it stands for, if it does. Then a Load of that input counts as a call of it.
    BufferId input;
    /// Where the source names it.
    std::vector<Span> mentions;
};

struct Estimate {
    int64_t min = 0;
    int64_t extent = 0;
};

/// One for each dimension.
using Estimates = std::vector<std::optional<Estimate>>;

struct BufferInput {
    BufferId buffer;
    Estimates estimates;
    /// The Constant that `ImageParam::set` gave it, if any. It is its data unless the user binds other data.
    BufferId preset;
};

struct ScalarInput {
    VarId var;
    std::optional<Scalar> initial;
    std::optional<Scalar> estimate;
    std::optional<Scalar> min;
    std::optional<Scalar> max;
};

/// One of the two.
struct InputName {
    BufferId buffer;
    VarId scalar;
};

struct Output {
    FuncId func;
    /// One for each of the Func's values, all of one shape.
    std::vector<BufferId> buffers;
    Estimates estimates;
    /// The size given to `realize`, or the shape of the Buffer that was, if any.
    std::vector<Estimate> realized;
};

/// A Shape variable must have this value, an int32 that uses only constants, scalar inputs and shapes.
/// A later constraint on the variable replaces it, and one without a value frees the variable.
struct Constraint {
    VarId var;
    Expr value;
    /// Absent for the stride of 1 that dimension 0 has by default.
    OriginId origin;
};

/// From `add_requirement`: an Op::Require that uses only constants, scalar inputs and shapes.
using Precondition = Expr;

/// An algorithm with its schedule: what the front end makes and lowering reads.
struct Pipeline {
    std::string name;
    /// Held by pointer because expressions point back at it.
    std::unique_ptr<Ir> ir = std::make_unique<Ir>();
    Table<FuncId, Func> funcs;
    Table<StageId, Stage> stages;
    /// In the order in which they were applied.
    Table<DirectiveId, Directive> directives;
    std::vector<BufferInput> buffer_inputs;
    std::vector<ScalarInput> scalar_inputs;
    /// The inputs as a compiled function takes them: as the generator declares them, or as `compile_to_*` lists them.
    std::vector<InputName> input_order;
    /// The name that `compile_to_*` gives that function, if it gives one.
    std::string function_name;
    std::vector<Output> outputs;
    /// From `set_host_alignment`, in bytes.
    std::unordered_map<BufferId, int64_t> host_alignments;
    /// Beside these, each input and output has a stride of 1 in dimension 0, unless one of these speaks of that stride.
    std::vector<Constraint> constraints;
    std::vector<Precondition> preconditions;
    /// The APIs that the target enables, first the one that DefaultGpu stands for.
    std::vector<DeviceApi> device_apis;
    /// Some expression asks for `strict_float`.
    bool strict_float = false;
    /// Absent unless it was read from a document.
    std::shared_ptr<const SourceNames> source_names;
    /// The branches of the document's host code that were passed by, in the order of the text.
    std::vector<Span> untaken_branches;
    /// Its document runs others too, whose Funcs and directives are then among its own.
    bool is_one_of_several = false;
    /// Some expression is a `memoize_tag`.
    bool has_memoize_tag = false;
    /// `Var::outermost()`: a level just outside all loops of a stage. It is in no LoopOrder.
    VarId outermost = ir->add({.name = "Var::outermost()", .role = VarRole::Pure});

    /// Appends an already checked definition to its Func and gives it its number and default loops.
    /// The first one sets the Func's args and types.
    StageId define(Stage stage);
    /// `blur` or `blur.update(0)`.
    std::string name_of(StageId stage) const;
    const Output* output_of(FuncId func) const;
    /// Nowhere if there is no directive.
    Span span_of(DirectiveId directive) const;
};

/// The constraints that are in force, the default strides among them, with at most one for each variable.
std::vector<Constraint> constraints_of(const Pipeline& pipeline);
/// A stage and its specializations, theirs too.
std::vector<StageId> variants_of(const Pipeline& pipeline, StageId stage);
/// The coordinates, values and conditions.
std::vector<Expr> expressions_of(const Stage& stage);
/// A Var or RVar, as against a scalar input or a buffer's size.
bool is_free_var(Expr e);
/// Whether `e` is this variable and nothing more.
inline bool is_bare(Expr e, VarId var) {
    return e->op == Op::Var && e->var() == var;
}

/// The Funcs that a Func reads, itself aside, each once.
std::vector<FuncId> producers_of(const Pipeline& pipeline, FuncId func);
/// The Funcs that the outputs need, the outputs among them, each after all that it reads.
std::vector<FuncId> data_flow_order(const Pipeline& pipeline);

} // namespace lw
