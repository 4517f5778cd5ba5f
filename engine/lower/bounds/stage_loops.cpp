#include "engine/lower/bounds/stage_loops.h"

#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/prove.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <deque>
#include <ranges>

namespace lw {
namespace {

constexpr int64_t most_lanes = 1024;
constexpr int64_t most_copies = 4096;

/// A Var at one moment of the schedule. A split may reuse a name, so names alone do not tell them apart.
struct Axis {
    std::string name;
    Range range;
    Expr value;
    bool is_vector = false;
};

/// A split's old, outer and inner axes, or a fuse's fused, outer and inner.
struct Relation {
    const LoopOrder::Step* step = nullptr;
    Axis* whole = nullptr;
    Axis* outer = nullptr;
    Axis* inner = nullptr;
};

/// Ranges go forward through the schedule, from the Vars to the loops. Values then come back the other way.
class LoopMaker {
public:
    LoopMaker(Lowering& cx, PlaceId place)
        : cx_(cx), ir_(cx.ir), place_(place), stage_id_(cx.place(place).stage), stage_(cx.pipeline.stages[stage_id_]) {}

    StageLoops make(const Box& domain) {
        const auto& vars = cx_.bodies.at(stage_id_).vars;
        for (size_t i = 0; i < vars.size(); i++) {
            const Expr extent = domain[i].max - domain[i].min + 1;
            const Expr expanded = expand_sums(extent);
            const bool is_simpler = Linear(expanded).terms.size() <= 1;
            add_axis(vars[i].first, ir_[vars[i].first].name, {domain[i].min, is_simpler ? expanded : extent});
        }
        for (const LoopOrder::Step& step : stage_.order.steps) {
            const OriginScope scope(ir_, cx_.pipeline.directives[step.directive].origin);
            relations_.push_back(std::visit([&](const auto& action) { return relate(action); }, step.action));
            relations_.back().step = &step;
        }
        loops_.levels.push_back({place_});
        for (PlaceId at = cx_.place(place_).children.back(); cx_.place(at).kind == PlaceKind::Loop;
             at = cx_.place(at).children.back()) {
            add_loop(at);
        }
        for (const Relation& relation : std::views::reverse(relations_)) {
            const OriginScope scope(ir_, cx_.pipeline.directives[relation.step->directive].origin);
            std::visit([&](const auto& action) { undo(action, relation); }, relation.step->action);
        }
        for (size_t i = 0; i < vars.size(); i++) {
            loops_.coordinates.push_back(axes_[i].value);
        }
        return std::move(loops_);
    }

private:
    Axis* add_axis(VarId var, std::string name, Range range) {
        return current_[var] = &axes_.emplace_back(Axis{std::move(name), range});
    }

    /// A loop that keeps the name of what it came from is told apart by a suffix.
    std::string name_for(VarRef var, std::string_view suffix) const {
        const auto taken = current_.find(var.var);
        return taken == current_.end() ? ir_[var.var].name : fmt::format("{}.{}", taken->second->name, suffix);
    }

    Relation relate(const Split& split) {
        Axis* old = current_.at(split.old.var);
        const Expr one = ir_.index(1);
        if (!as_int(split.factor)) {
            const std::string message = fmt::format("'{}' splits '{}' by {{}}, but a factor must be at least 1",
                                                    cx_.pipeline.name_of(stage_id_), old->name);
            loops_.checks.push_back({less_equal(one, split.factor), message, {split.factor}});
        }
        const Expr factor = max(split.factor, one);
        const Expr turns = (old->range.extent + factor - 1) / factor;
        return {.whole = old,
                .outer = add_axis(split.outer.var, name_for(split.outer, "outer"), {ir_.index(0), turns}),
                .inner = add_axis(split.inner.var, name_for(split.inner, "inner"), {ir_.index(0), factor})};
    }

    Relation relate(const Fuse& fuse) {
        Axis* outer = current_.at(fuse.outer.var);
        Axis* inner = current_.at(fuse.inner.var);
        // Two negative extents, each of which means no turns, must not make a positive one.
        const Expr zero = ir_.index(0);
        const Expr turns = max(inner->range.extent, zero) * max(outer->range.extent, zero);
        return {.whole = add_axis(fuse.fused.var, name_for(fuse.fused, "fused"), {zero, turns}),
                .outer = outer,
                .inner = inner};
    }

    Relation relate(const Rename& rename) {
        Axis* axis = current_.extract(rename.old.var).mapped();
        axis->name = ir_[rename.name.var].name;
        current_[rename.name.var] = axis;
        return {};
    }

    void undo(const Rename&, const Relation&) {}

    void add_loop(PlaceId id) {
        Place& place = cx_.place(id);
        const OriginScope scope(ir_, place.origin);
        Axis& axis = *current_.at(place.name);
        const bool is_fixed = place.loop_kind == LoopKind::Vector || place.loop_kind == LoopKind::Unrolled;
        place.range = is_fixed ? Range{ir_.index(0), ir_.index(fixed_extent(place, axis))} : axis.range;
        const bool is_axis = place.range == axis.range;
        place.var = add_variable(is_axis ? axis.name : axis.name + ".step", VarRole::Loop, place.origin, {},
                                 to_interval(place.range));
        level_of_[place.var] = loops_.levels.size();
        loops_.levels.push_back({id});
        axis.value = ir_.var(place.var);
        axis.is_vector = place.loop_kind == LoopKind::Vector;
        if (!is_axis) {
            axis.value = guarded(axis, axis.range.min + axis.value);
        }
    }

    /// The most turns that a vector or unrolled loop can have.
    int64_t fixed_extent(const Place& place, const Axis& axis) {
        const bool is_vector = place.loop_kind == LoopKind::Vector;
        const std::string_view directive = is_vector ? "vectorize" : "unroll";
        const std::string stage = cx_.pipeline.name_of(stage_id_);
        const std::string& name = ir_[place.name].name;
        const auto extent = constant_high(axis.range.extent);
        if (!extent) {
            cx_.diagnostics
                .error(ir_.span(place.origin), "'{}' cannot {} '{}': its extent is not known until the pipeline runs",
                       stage, directive, name)
                .note({}, "give a factor, as in {}({}, {}), or fix the extent with bound({}, min, extent)", directive,
                      name, is_vector ? 8 : 4, name);
            throw Rejected();
        }
        if (const int64_t limit = is_vector ? most_lanes : most_copies; *extent > limit) {
            cx_.diagnostics.error(ir_.span(place.origin), "'{}' cannot {} '{}' by {}: the limit is {}", stage,
                                  directive, name, *extent, limit);
            throw Rejected();
        }
        return std::max<int64_t>(*extent, 1);
    }

    void undo(const Split& split, const Relation& relation) {
        Axis& old = *relation.whole;
        const Expr factor = relation.inner->range.extent;
        Expr base = old.range.min + relation.outer->value * factor;
        if (split.tail == Tail::ShiftInwards) {
            // Once the lanes are gone, the start of a vector is all that is left of the Var, so it takes the name.
            base = min(base, old.range.min + old.range.extent - factor);
            if (base->op == Op::Min) {
                base = named(relation.inner->is_vector ? old.name : old.name + ".base", base);
            }
        }
        const Expr value = base + relation.inner->value;
        old.value = split.tail == Tail::GuardWithIf ? guarded(old, value) : named(old.name, value);
    }

    void undo(const Fuse&, const Relation& relation) {
        const Expr fused = relation.whole->value;
        const Expr width = max(relation.inner->range.extent, ir_.index(1));
        relation.inner->value = named(relation.inner->name, fused % width + relation.inner->range.min);
        relation.outer->value = named(relation.outer->name, fused / width + relation.outer->range.min);
    }

    VarId add_variable(std::string name, VarRole role, OriginId origin, Expr definition, Interval range = {}) {
        return ir_.add({std::move(name), Type::index(), role, origin, definition, range, stage_.func, stage_id_});
    }

    /// The outermost level at which all that `e` needs is known.
    size_t level_for(Expr e) const {
        size_t level = 0;
        for_each_node(e, [&](Expr node) {
            if (const auto found = node->op == Op::Var ? level_of_.find(node->var()) : level_of_.end();
                found != level_of_.end()) {
                level = std::max(level, found->second);
            }
        });
        return level;
    }

    Expr named(std::string name, Expr value) {
        if (value->args.empty()) {
            return value;
        }
        const VarId var = add_variable(std::move(name), VarRole::Coordinate, value->origin, value);
        level_of_[var] = level_for(value);
        loops_.levels[level_of_[var]].steps.push_back({var});
        return ir_.var(var);
    }

    /// Skips the turns in which the value is past the end of its axis.
    Expr guarded(const Axis& axis, Expr value) {
        const Expr raw = named(axis.name, value);
        const Expr last = to_interval(axis.range).max;
        const Expr inside = less_equal(raw, last);
        if (as_int(inside) == 1) {
            return raw;
        }
        loops_.levels[level_for(raw)].steps.push_back({.guard = inside});
        const Expr clamped = min(raw, last);
        if (clamped->op != Op::Min) {
            return clamped;
        }
        const Expr promise = named(axis.name, clamped);
        cx_.promises[promise->var()] = raw;
        return promise;
    }

    Lowering& cx_;
    Ir& ir_;
    PlaceId place_;
    StageId stage_id_;
    const Stage& stage_;
    std::deque<Axis> axes_;
    std::unordered_map<VarId, Axis*> current_;
    std::vector<Relation> relations_;
    std::unordered_map<VarId, size_t> level_of_;
    StageLoops loops_;
};

} // namespace

Box domain_of(Lowering& cx, StageId id, const Box& region) {
    const Stage& stage = cx.pipeline.stages[id];
    Box domain;
    for (const ReductionVar& rvar : stage.domain) {
        const Range range{simplify(rvar.range.min), simplify(rvar.range.extent)};
        if (range.min->reads_memory || range.extent->reads_memory) {
            cx.diagnostics.error(cx.ir.span(stage.origin),
                                 "the range of '{}' reads a buffer or a Func, which is not supported",
                                 cx.ir[rvar.var].name);
            throw Rejected();
        }
        domain.push_back(to_interval(range));
    }
    const std::vector<VarId>& args = cx.pipeline.funcs[stage.func].args;
    for (const auto& [name, var] : std::span(cx.bodies.at(id).vars).subspan(domain.size())) {
        domain.push_back(region[std::ranges::find(args, name) - args.begin()]);
    }
    return domain;
}

StageLoops make_loops(Lowering& cx, PlaceId stage, const Box& domain) {
    const OriginScope scope(cx.ir, cx.place(stage).origin);
    return LoopMaker(cx, stage).make(domain);
}

Box domain_inside(const Lowering& cx, const StageLoops& loops, size_t level) {
    Box domain;
    for (const Expr coordinate : loops.coordinates) {
        domain.push_back({coordinate, coordinate});
    }
    for (size_t inner = loops.levels.size() - 1; inner > level; inner--) {
        const VarId var = cx.place(loops.levels[inner].place).var;
        IntervalFinder over_loop({{var, cx.ir[var].range}});
        std::ranges::transform(domain, domain.begin(), [&](const Interval& interval) { return over_loop(interval); });
    }
    return domain;
}

} // namespace lw
