#pragma once

#include "engine/lower/loop_tree.h"
#include "engine/pipeline/pipeline.h"

#include <stop_token>

namespace lw {

struct BoundsTrail;

struct PassResult {
    std::string_view name;
    std::string_view summary;
    double ms = 0;
    /// The program after the pass. The first passes work on the loop tree, and have none.
    StmtId program;
};

/// The part of an input or output that a run touches, in terms of the outputs' shapes, the inputs' and the scalars.
struct Requirement {
    BufferId buffer;
    std::vector<Interval> region;
    /// Where the checks of an input point.
    OriginId access;
};

/// A directive that may compute more of a Func than is asked for.
struct Widening {
    DirectiveId directive;
    /// A Stage, for a split, or else a Production.
    PlaceId place;
    /// It does wherever the first is not within the second.
    Interval computed;
    Interval asked;
};

/// An optimisation that was not made, and why.
struct Declined {
    /// Directive stands for any other that has no effect, or not the one that was meant.
    enum class Kind : uint8_t { Directive, Slide, Fold, Vector, Parallel };

    FuncId func;
    DirectiveId directive;
    std::string reason;
    Kind kind = Kind::Directive;
    /// The Loop that it would have slid, been folded, or run at once along, if one is to blame.
    PlaceId loop;
};

/// A pipeline as loops. Its nodes live in the pipeline's Ir.
struct Lowered {
    /// The Funcs that the outputs need, inlined ones too, producers first.
    std::vector<FuncId> order;
    LoopTree tree;
    /// The form that people read: a Block with no vector or unrolled loops, and no Call or Likely.
    /// Its free variables are the scalar inputs and the Shape variables.
    StmtId program;
    /// One for each output, and for each input that is read.
    std::vector<Requirement> requirements;
    /// The Checks that `program` makes before it computes anything. An Evaluator can try them on a size beforehand.
    std::vector<StmtId> prologue;
    std::vector<Widening> widenings;
    /// The program as bounds inference wrote it, whose variables are those of the loop tree and the widenings.
    StmtId with_regions;
    /// Who asked for each region, in the same variables.
    std::shared_ptr<BoundsTrail> trail;
    std::vector<PassResult> passes;
    std::vector<Declined> declined;
};

struct LowerOptions {
    /// Throws InternalError, naming the pass, if one leaves a malformed program.
    bool verify = false;
    /// Throws Cancelled.
    std::stop_token stop;
    /// Without it, the prologue checks nothing that the caller's buffers and scalars must obey.
    bool asserts = true;
    /// How many blocks of a kernel that has no thread loops make one group.
    int group_size = 1;
    /// Gives stores and guards their witnesses, for a trace.
    bool witnesses = false;
};

/// Gives nothing if the schedule is illegal or a region is unbounded, and then reports why.
std::optional<Lowered> lower(Pipeline& pipeline, Diagnostics& diagnostics, const LowerOptions& options = {});

} // namespace lw
