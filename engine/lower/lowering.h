#pragma once

#include "engine/ir/interval.h"
#include "engine/lower/lower.h"

#include <map>

namespace lw {

/// A definition with its inlined Funcs written out, in variables of its own.
struct StageBody {
    /// Each Var and RVar that it loops over, and the variable that stands for it here.
    std::vector<std::pair<VarId, VarId>> vars;
    std::vector<Expr> args;
    std::vector<Expr> values;
    /// For each Func that it reads, its own included, the distinct coordinates in each dimension.
    std::map<FuncId, std::vector<std::vector<Expr>>> reads;
};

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

    /// Of the stages that are not inlined.
    std::unordered_map<StageId, StageBody> bodies;
    /// For each Point, the Production of each other Func that it reads.
    std::unordered_map<PlaceId, std::map<FuncId, PlaceId>> sources;
    /// For each Storage, the Productions that fill it and the Points that read it.
    std::unordered_map<PlaceId, std::vector<PlaceId>> writers;
    std::unordered_map<PlaceId, std::vector<PlaceId>> readers;
    /// Behind a guard a coordinate is clamped, which changes nothing but tells bounds inference about the guard.
    /// This maps each such variable to the unclamped one.
    std::unordered_map<VarId, Expr> promises;
    /// For each Loop, what one turn touches. For the root, what a run does.
    std::unordered_map<PlaceId, Footprints> touched;

    Place& place(PlaceId id) { return result.tree[id]; }
    const Place& place(PlaceId id) const { return result.tree[id]; }
    const Func& func_at(PlaceId id) const { return pipeline.funcs[place(id).func]; }
    Site site(PlaceId id) const { return {place(id).origin, id, place(id).stage}; }
    /// A place is inside itself.
    bool is_inside(PlaceId inner, PlaceId outer) const;
    /// A pure Func that has no place of its own.
    bool is_inlined(FuncId func) const;
    /// The name of one of a Func's Vars.
    const std::string& dimension_name(FuncId func, size_t dimension) const;
    void decline(FuncId func, DirectiveId directive, std::string reason);

    /// Gives up if the work was cancelled, or if the program has outgrown what could be compiled. Blames `origin`.
    void check_budget(OriginId origin);
};

/// Rejects a region of the named Func or buffer that lacks an end.
void require_bounded(Lowering& cx, const Box& box, const std::string& name, OriginId origin);

} // namespace lw
