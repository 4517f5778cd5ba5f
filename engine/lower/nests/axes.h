#pragma once

#include "engine/lower/nests/stage_loops.h"

#include <deque>
#include <set>

namespace lw {

/// A Var at one moment of the schedule. A split may reuse a name, so names alone do not tell them apart.
struct LoopAxis {
    std::string name;
    Range range;
    Expr value;
    /// Set only if it is not `value`.
    Expr stored;
    /// Of a loop: `value` before any guard, and whether a tail's guard keeps that in range.
    Expr turn;
    bool has_tail = false;
    /// Its place in `StageBody::vars`, if no directive made it.
    std::optional<size_t> var;
    /// The places in `StageBody::vars` of the Vars that it comes from.
    std::set<size_t> sources;
    /// Whether it comes from the outer loop of a split, or from a fuse, so that two of its turns may meet in a tail.
    bool is_outer = false;
    LoopKind kind = LoopKind::Serial;
};

/// The axes of one stage. Ranges go forward through its schedule, from the Vars to the loops. Once each loop has its
/// variable, values come back the other way.
class StageAxes {
public:
    StageAxes(Lowering& cx, NestLoops& nest, PlaceId root, PlaceId stage, const Box& domain);

    PlaceId place() const { return place_; }
    PlaceId point() const { return path_.back(); }
    const Stage& stage() const { return stage_; }
    const LoopAxis& axis_of(PlaceId loop) const { return *current_.at(cx_.place(loop).name); }

    /// Says which is the first place around the Point that no other stage is in.
    void set_first_own(PlaceId place);
    /// Gives the axis of a Loop that has its variable a value. That may lie outside its range, unless `is_exact`.
    void set_value(PlaceId loop, Expr value, bool is_exact);
    void work_back();

private:
    /// A split's old, outer and inner axes, or a fuse's fused, outer and inner.
    struct Relation {
        const LoopOrder::Step* step = nullptr;
        LoopAxis* whole = nullptr;
        LoopAxis* outer = nullptr;
        LoopAxis* inner = nullptr;
    };

    LoopAxis* add_axis(VarId var, std::string name, Range range);
    std::string name_for(VarRef var, std::string_view suffix) const;
    Relation relate(const Split& split, DirectiveId directive);
    Relation relate(const Fuse& fuse, DirectiveId directive);
    Relation relate(const Rename& rename, DirectiveId directive);
    void undo(const Split& split, const Relation& relation);
    void undo(const Fuse& fuse, const Relation& relation);
    void undo(const Rename&, const Relation&) {}
    Expr shifted(const Relation& relation, Expr base);
    void predicate(const Relation& relation, Tail tail, Expr value);
    bool can_go_unmasked(const LoopAxis& axis, Tail tail) const;
    bool blends_would_race() const;
    void add_conditions();
    NestLoops::Unguarded unguarded() const;
    size_t level_for(Expr e) const;
    Expr named(std::string name, Expr value);
    void add_guard(Expr condition, Masking masking = Masking::IfCheap, bool is_tail = false);
    Expr guarded(const LoopAxis& axis, Expr value, Masking masking = Masking::IfCheap, bool is_tail = true);

    Lowering& cx_;
    Ir& ir_;
    NestLoops& nest_;
    PlaceId place_;
    StageId stage_id_;
    const Stage& stage_;
    const StageBody& body_;
    /// From the nest's Stage to this one's Point. A level is a position in it.
    std::vector<PlaceId> path_;
    size_t first_own_ = 0;
    std::deque<LoopAxis> axes_;
    std::unordered_map<VarId, LoopAxis*> current_;
    std::vector<Relation> relations_;
    std::unordered_map<VarId, size_t> level_of_;
    Expr is_new_;
    /// The sources of the axes whose tails blend.
    std::set<size_t> blended_;
};

} // namespace lw
