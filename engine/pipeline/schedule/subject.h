#pragma once

// What the files of this folder share. Each directive has a `check`, which reports why it is illegal and changes
// nothing, an `apply`, which cannot fail, and a `to_source`, which gives its call without the object.

#include "engine/pipeline/pipeline.h"
#include "engine/pipeline/schedule/associative.h"
#include "engine/pipeline/schedule/spelling.h"

#include <algorithm>

namespace lw::directives {

/// The stage that a directive is for, and where to complain.
struct Subject {
    Pipeline& pipeline;
    Diagnostics& diagnostics;
    StageId id;
    /// The id that the directive will have if it is legal.
    DirectiveId directive;
    Span span;

    Stage& stage() const { return pipeline.stages[id]; }
    Func& func() const { return pipeline.funcs[stage().func]; }
    std::vector<LoopOrder::Loop>& loops() const { return stage().order.loops; }
    std::string name() const { return pipeline.name_of(id); }
    const std::string& name(VarRef var) const { return (*pipeline.ir)[var.var].name; }
    Span span_of(VarRef var) const { return var.span ? var.span : span; }
    Span definition() const { return pipeline.ir->span(stage().origin); }
    auto find(VarRef var) const { return std::ranges::find(loops(), var.var, &LoopOrder::Loop::var); }
};

/// Whether nothing keeps the turns of such a loop in step, as the lanes of a vector or a warp are kept.
constexpr bool is_unordered(LoopKind kind) {
    return is_concurrent(kind) && kind != LoopKind::GpuLane;
}

/// The loops that a step replaces, and those that it leaves in their place.
std::vector<VarId> loops_taken(const LoopOrder::Step& step);
std::vector<VarId> loops_made(const LoopOrder::Step& step);

bool require_loop(const Subject& subject, VarRef var);
/// That it is one of the Vars of the Func's pure definition.
bool require_dimension(const Subject& subject, VarRef var, std::string_view directive);
int dimension_of(const Subject& subject, VarRef var);
bool require_each_once(const Subject& subject, const std::vector<VarRef>& vars, std::string_view directive);
/// That it has one value in the whole run.
bool require_invariant(const Subject& subject, Expr e, std::string_view what);
/// That it is invariant and, if constant, at least 1.
bool require_positive(const Subject& subject, Expr e, std::string_view what);

/// For a directive that regroups the terms of an update, and perhaps changes which of several equal ones wins.
/// It is refused for that only where Halide refuses it too, and otherwise gets a warning.
bool check_regrouping(const Subject& subject, const Reducer& reducer, bool disturbs_ties);

/// The tail that a split has, once Auto is resolved.
Tail tail_of(const Subject& subject, const Split& split);
bool check_tail(const Subject& subject, const Split& split);
/// That no blending tail meets a parallel loop, in the loops as a directive would leave them.
/// Halide looks only when a loop is made parallel. At other times, a blend that stays in its own piece is let through.
bool check_blends(const Subject& subject, const LoopOrder& order, bool is_strict);

// loops.cpp
bool check(const Subject&, const Split&);
void apply(const Subject&, const Split&);
std::string to_source(Spelling&, const Split&);
bool check(const Subject&, const Fuse&);
void apply(const Subject&, const Fuse&);
std::string to_source(Spelling&, const Fuse&);
bool check(const Subject&, const Rename&);
void apply(const Subject&, const Rename&);
std::string to_source(Spelling&, const Rename&);
bool check(const Subject&, const Reorder&);
void apply(const Subject&, const Reorder&);
std::string to_source(Spelling&, const Reorder&);
bool check(const Subject&, const Mark&);
void apply(const Subject&, const Mark&);
std::string to_source(Spelling&, const Mark&);
bool check(const Subject&, const SetPartition&);
void apply(const Subject&, const SetPartition&);
std::string to_source(Spelling&, const SetPartition&);
bool check(const Subject&, const Unscheduled&);
void apply(const Subject&, const Unscheduled&);
std::string to_source(Spelling&, const Unscheduled&);

// storage.cpp
bool check(const Subject&, const ComputeAt&);
void apply(const Subject&, const ComputeAt&);
std::string to_source(Spelling&, const ComputeAt&);
bool check(const Subject&, const StoreAt&);
void apply(const Subject&, const StoreAt&);
std::string to_source(Spelling&, const StoreAt&);
bool check(const Subject&, const HoistAt&);
void apply(const Subject&, const HoistAt&);
std::string to_source(Spelling&, const HoistAt&);
bool check(const Subject&, const Bound&);
void apply(const Subject&, const Bound&);
std::string to_source(Spelling&, const Bound&);
bool check(const Subject&, const AlignBounds&);
void apply(const Subject&, const AlignBounds&);
std::string to_source(Spelling&, const AlignBounds&);
bool check(const Subject&, const ReorderStorage&);
void apply(const Subject&, const ReorderStorage&);
std::string to_source(Spelling&, const ReorderStorage&);
bool check(const Subject&, const ShapeStorage&);
void apply(const Subject&, const ShapeStorage&);
std::string to_source(Spelling&, const ShapeStorage&);
bool check(const Subject&, const StoreIn&);
void apply(const Subject&, const StoreIn&);
std::string to_source(Spelling&, const StoreIn&);
bool check(const Subject&, const Async&);
void apply(const Subject&, const Async&);
std::string to_source(Spelling&, const Async&);
bool check(const Subject&, const RingBuffer&);
void apply(const Subject&, const RingBuffer&);
std::string to_source(Spelling&, const RingBuffer&);
bool check(const Subject&, const Memoize&);
void apply(const Subject&, const Memoize&);
std::string to_source(Spelling&, const Memoize&);

// stages.cpp
bool check(const Subject&, const MakeAtomic&);
void apply(const Subject&, const MakeAtomic&);
std::string to_source(Spelling&, const MakeAtomic&);
bool check(const Subject&, const AllowRaces&);
void apply(const Subject&, const AllowRaces&);
std::string to_source(Spelling&, const AllowRaces&);
bool check(const Subject&, const Specialize&);
void apply(const Subject&, const Specialize&);
std::string to_source(Spelling&, const Specialize&);
bool check(const Subject&, const ComputeWith&);
void apply(const Subject&, const ComputeWith&);
std::string to_source(Spelling&, const ComputeWith&);
bool check(const Subject&, const PrefetchAhead&);
void apply(const Subject&, const PrefetchAhead&);
std::string to_source(Spelling&, const PrefetchAhead&);

// wrappers.cpp
bool check(const Subject&, const Wrap&);
void apply(const Subject&, const Wrap&);
std::string to_source(Spelling&, const Wrap&);

// rfactor.cpp
bool check(const Subject&, const RFactor&);
void apply(const Subject&, const RFactor&);
std::string to_source(Spelling&, const RFactor&);

} // namespace lw::directives
