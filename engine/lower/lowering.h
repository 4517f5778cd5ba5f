#pragma once

#include "engine/ir/interval.h"
#include "engine/lower/bodies/stage_body.h"
#include "engine/lower/lower.h"

#include <map>

namespace lw {

/// What is read or written of each buffer.
using Footprints = std::map<BufferId, Box>;

/// Thrown once the diagnostics say why lowering cannot go on.
struct Rejected : std::exception {};

/// What the passes share.
struct Lowering {
    Pipeline& pipeline;
    Ir& ir;
    Diagnostics& diagnostics;
    const LowerOptions& options;
    Lowered result;

    /// The value of each Shape variable that a constraint fixes.
    Substitution constrained;
    /// Of the stages that are not inlined, and their specializations.
    std::unordered_map<StageId, StageBody> bodies;
    /// Of those that have specializations.
    std::unordered_map<StageId, Choice> choices;
    /// For each Point, `StageBody::guards` in the variables of its loops.
    std::unordered_map<PlaceId, std::vector<Expr>> guards;
    /// For each Point, the Production of each other Func that it reads.
    std::unordered_map<PlaceId, std::map<FuncId, PlaceId>> sources;
    /// For each Storage, the Productions that fill it and the Points that read it.
    std::unordered_map<PlaceId, std::vector<PlaceId>> writers;
    std::unordered_map<PlaceId, std::vector<PlaceId>> readers;
    /// Behind a guard a coordinate is clamped, which changes nothing but tells bounds inference about the guard.
    /// This maps each such variable to the unclamped one.
    std::unordered_map<VarId, Expr> promises;
    /// For each buffer, whether a specialization that touches it runs.
    std::map<BufferId, Expr> touched_when;
    /// For each Loop, what one turn touches. For the root, what a run does.
    std::unordered_map<PlaceId, Footprints> touched;

    Place& place(PlaceId id) { return result.tree[id]; }
    const Place& place(PlaceId id) const { return result.tree[id]; }
    const Func& func_at(PlaceId id) const { return pipeline.funcs[place(id).func]; }
    Site site(PlaceId id) const { return {place(id).origin, id, place(id).stage}; }
    /// A place is inside itself.
    bool is_inside(PlaceId inner, PlaceId outer) const;
    /// Whether they are in different branches of a Choice, so that no run reaches both.
    bool are_exclusive(PlaceId a, PlaceId b) const;
    /// What the user wrote, folded, with the values that constraints give to shapes.
    Expr known(Expr e) const { return substitute(e, constrained); }
    /// A pure Func that has no place of its own.
    bool is_inlined(FuncId func) const;
    /// The name of one of a Func's Vars.
    const std::string& dimension_name(FuncId func, size_t dimension) const;
    void decline(FuncId func, DirectiveId directive, std::string reason,
                 Declined::Kind kind = Declined::Kind::Directive, PlaceId loop = {});

    /// What is lowered in several places should have its error once.
    bool has_error_at(OriginId origin) const;
    /// Throws Rejected if errors have been reported. Passes go on after one where they can, to find the others.
    void reject_errors() const;
    /// Gives up if the work was cancelled, or if the program has outgrown what could be compiled. Blames `origin`.
    void check_budget(OriginId origin);
};

/// Reports a region of the named Func or buffer that lacks an end, once for each origin, and then gives false.
bool check_bounded(Lowering& cx, const Box& box, const std::string& name, OriginId origin);
/// The same, but it rejects the pipeline.
void require_bounded(Lowering& cx, const Box& box, const std::string& name, OriginId origin);

} // namespace lw
