#pragma once

#include "engine/ir/ir.h"
#include "engine/pipeline/schedule/directive.h"

namespace lw {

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
    };
    /// How loops were made from others. Auto tails are resolved.
    struct Step {
        DirectiveId directive;
        std::variant<Split, Fuse> action;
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

/// One definition of a Func: `func(args...) = values`.
struct Stage {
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
    LoopOrder order;
    bool unscheduled = false;
};

struct Func {
    /// A level and the directive that set it. Without a directive it is the default.
    struct Placement {
        LoopLevel level;
        DirectiveId directive;
    };
    struct FixedBound {
        int dimension = 0;
        Range range;
        DirectiveId directive;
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
    std::vector<FixedBound> bounds;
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
};

struct ScalarInput {
    VarId var;
    std::optional<Scalar> initial;
    std::optional<Scalar> estimate;
    std::optional<Scalar> min;
    std::optional<Scalar> max;
};

struct Output {
    FuncId func;
    /// One for each of the Func's values, all of one shape.
    std::vector<BufferId> buffers;
    Estimates estimates;
    /// The size given to `realize`, if any.
    std::vector<int64_t> realized;
};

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
    std::vector<Output> outputs;

    /// Appends an already checked definition to its Func and gives it its number and default loops.
    /// The first one sets the Func's args and types.
    StageId define(Stage stage);
    /// `blur` or `blur.update(0)`.
    std::string name_of(StageId stage) const;
    const Output* output_of(FuncId func) const;
    /// Nowhere if there is no directive.
    Span span_of(DirectiveId directive) const;
};

/// The Funcs that a Func reads, itself aside, each once.
std::vector<FuncId> producers_of(const Pipeline& pipeline, FuncId func);
/// The Funcs that the outputs need, the outputs among them, each after all that it reads.
std::vector<FuncId> data_flow_order(const Pipeline& pipeline);

} // namespace lw
