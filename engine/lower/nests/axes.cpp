#include "engine/lower/nests/axes.h"

#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/pipeline/schedule/tail_rules.h"

#include <algorithm>
#include <ranges>

namespace lw {
namespace {

bool has_production_inside(const Lowering& cx, PlaceId place) {
    return std::ranges::any_of(cx.place(place).children, [&](PlaceId child) {
        return cx.place(child).kind == PlaceKind::Production || has_production_inside(cx, child);
    });
}

} // namespace

StageAxes::StageAxes(Lowering& cx, NestLoops& nest, PlaceId root, PlaceId stage, const Box& domain)
    : cx_(cx), ir_(cx.ir), nest_(nest), place_(stage), stage_id_(cx.place(stage).stage),
      stage_(cx.pipeline.stages[stage_id_]), body_(cx.bodies.at(stage_id_)) {
    for (PlaceId at = stage; at != root; at = cx.place(at).parent) {
        path_.insert(path_.begin(), cx.place(at).parent);
    }
    for (PlaceId at = stage; at; at = cx.place(at).next) {
        path_.push_back(at);
    }
    for (size_t i = 0; i < body_.vars.size(); i++) {
        const Expr extent = domain[i].max - domain[i].min + 1;
        const Expr expanded = body_.assumptions(expand_sums(extent));
        const bool is_simpler = Linear(expanded).terms.size() <= 1;
        const VarId var = body_.vars[i].first;
        LoopAxis* axis = add_axis(var, ir_[var].name, {domain[i].min, is_simpler ? expanded : extent});
        axis->var = i;
        axis->sources = {i};
    }
    // It has one turn, and is a loop only where the schedule made it one.
    add_axis(cx_.pipeline.outermost, "outermost", {ir_.index(0), ir_.index(1)})->value = ir_.index(0);
    for (const LoopOrder::Step& step : stage_.order.steps) {
        const OriginScope scope(ir_, cx_.pipeline.directives[step.directive].origin);
        relations_.push_back(
            std::visit([&](const auto& action) { return relate(action, step.directive); }, step.action));
        relations_.back().step = &step;
    }
}

LoopAxis* StageAxes::add_axis(VarId var, std::string name, Range range) {
    return current_[var] = &axes_.emplace_back(LoopAxis{std::move(name), range});
}

/// A loop that keeps the name of what it came from is told apart by a suffix.
std::string StageAxes::name_for(VarRef var, std::string_view suffix) const {
    const auto taken = current_.find(var.var);
    return taken == current_.end() ? ir_[var.var].name : fmt::format("{}.{}", taken->second->name, suffix);
}

StageAxes::Relation StageAxes::relate(const Split& split, DirectiveId directive) {
    LoopAxis* old = current_.at(split.old.var);
    const Expr one = ir_.index(1);
    const Expr given = body_.assumptions(cx_.known(split.factor));
    if (const Expr is_positive = less_equal(one, given); as_int(is_positive) != 1) {
        const std::string message = fmt::format("'{}' splits '{}' by {{}}, but a factor must be at least 1",
                                                cx_.pipeline.name_of(stage_id_), old->name);
        Site site = cx_.site(place_);
        site.origin = cx_.pipeline.directives[directive].origin;
        nest_.checks.push_back(ir_.add(site, Check{is_positive, message, {given}, Fault::FactorNotPositive}));
    }
    const Expr factor = max(given, one);
    const Expr turns = (old->range.extent + factor - 1) / factor;
    const Relation relation{.whole = old,
                            .outer = add_axis(split.outer.var, name_for(split.outer, "outer"), {ir_.index(0), turns}),
                            .inner = add_axis(split.inner.var, name_for(split.inner, "inner"), {ir_.index(0), factor})};
    relation.outer->sources = relation.inner->sources = old->sources;
    if (split.outer.var == cx_.pipeline.outermost) {
        relation.outer->value = ir_.index(0);
    }
    relation.outer->is_outer = true;
    relation.inner->is_outer = old->is_outer;
    return relation;
}

StageAxes::Relation StageAxes::relate(const Fuse& fuse, DirectiveId) {
    LoopAxis* outer = current_.at(fuse.outer.var);
    LoopAxis* inner = current_.at(fuse.inner.var);
    // Two negative extents, each of which means no turns, must not make a positive one.
    const Expr zero = ir_.index(0);
    const Expr turns = max(inner->range.extent, zero) * max(outer->range.extent, zero);
    LoopAxis* fused = add_axis(fuse.fused.var, name_for(fuse.fused, "fused"), {zero, turns});
    std::ranges::set_union(outer->sources, inner->sources, std::inserter(fused->sources, fused->sources.end()));
    fused->is_outer = true;
    return {.whole = fused, .outer = outer, .inner = inner};
}

StageAxes::Relation StageAxes::relate(const Rename& rename, DirectiveId) {
    LoopAxis* axis = current_.extract(rename.old.var).mapped();
    axis->name = ir_[rename.name.var].name;
    current_[rename.name.var] = axis;
    return {};
}

void StageAxes::set_first_own(PlaceId place) {
    first_own_ = std::ranges::find(path_, place) - path_.begin();
}

void StageAxes::set_value(PlaceId loop, Expr value, bool is_exact) {
    const Place& place = cx_.place(loop);
    level_of_[place.var] = std::ranges::find(path_, loop) - path_.begin();
    LoopAxis& axis = *current_.at(place.name);
    axis.kind = place.loop_kind;
    axis.turn = value;
    if (is_exact) {
        axis.value = value;
        return;
    }
    const Expr raw = named(axis.name, value);
    const Expr has_begun = less_equal(axis.range.min, raw);
    const bool is_shared = level_of_[place.var] < first_own_;
    if (is_shared && as_int(has_begun) != 1) {
        add_guard(has_begun);
        add_guard(less_equal(raw, to_interval(axis.range).max));
        axis.value = named(axis.name, min(max(raw, axis.range.min), to_interval(axis.range).max));
    } else {
        axis.has_tail = !is_shared;
        axis.value = guarded(axis, raw, Masking::IfCheap, axis.has_tail);
    }
}

void StageAxes::work_back() {
    for (const Relation& relation : std::views::reverse(relations_)) {
        const OriginScope scope(ir_, cx_.pipeline.directives[relation.step->directive].origin);
        std::visit([&](const auto& action) { undo(action, relation); }, relation.step->action);
    }
    NestLoops::Position& position = nest_.positions[point()];
    for (size_t i = 0; i < body_.vars.size(); i++) {
        position.coordinates.push_back(axes_[i].value);
        position.stored.push_back(axes_[i].stored ? axes_[i].stored : axes_[i].value);
    }
    if (is_new_ && blends_would_race()) {
        nest_.steps[point()].push_back({.guard = is_new_, .masking = Masking::Everything, .tail_of = point()});
    } else {
        position.is_new = is_new_;
    }
    add_conditions();
    if (cx_.options.witnesses) {
        position.unguarded = unguarded();
    }
}

NestLoops::Unguarded StageAxes::unguarded() const {
    const Expr never = ir_.constant(Type::boolean(), 0);
    NestLoops::Unguarded result{.is_past = never, .is_shifted = never};
    const auto also = [](Expr& flag, Expr condition) { flag = binary(Op::Or, flag, condition); };
    std::unordered_map<const LoopAxis*, Expr> values;
    for (const LoopAxis& axis : axes_) {
        values[&axis] = axis.turn ? axis.turn : ir_.index(0);
        if (axis.has_tail) {
            also(result.is_past, less(to_interval(axis.range).max, axis.turn));
        }
    }
    const bool masks_blends = is_new_ && blends_would_race();
    for (const auto& [step, whole, outer, inner] : std::views::reverse(relations_)) {
        if (std::holds_alternative<Fuse>(step->action)) {
            const Expr width = max(inner->range.extent, ir_.index(1));
            values[inner] = values[whole] % width + inner->range.min;
            values[outer] = values[whole] / width + outer->range.min;
        } else if (const auto* split = std::get_if<Split>(&step->action)) {
            const Expr start = whole->range.min + values[outer] * inner->range.extent;
            const Expr last_start = whole->range.min + whole->range.extent - inner->range.extent;
            const bool shifts = split->tail == Tail::ShiftInwards || split->tail == Tail::ShiftInwardsAndBlend;
            const Expr value = values[whole] = (shifts ? min(start, last_start) : start) + values[inner];
            if (!shifts) {
                also(result.is_past, less(to_interval(whole->range).max, value));
                continue;
            }
            also(result.is_shifted, less(last_start, start));
            also(result.is_past, masks_blends && blends(*step) ? less(value, start) : never);
        }
    }
    for (size_t i = 0; i < body_.vars.size(); i++) {
        result.coordinates.push_back(values[&axes_[i]]);
    }
    return result;
}

/// A blend writes old values back, which would undo what another lane or thread has just stored there.
bool StageAxes::blends_would_race() const {
    return std::ranges::any_of(axes_, [&](const LoopAxis& axis) {
        return (axis.kind == LoopKind::Vector || is_concurrent(axis.kind)) && axis.is_outer &&
               std::ranges::any_of(axis.sources, [&](size_t source) { return blended_.contains(source); });
    });
}

void StageAxes::add_conditions() {
    const OriginScope scope(ir_, stage_.origin);
    Substitution coordinates;
    for (size_t i = 0; i < body_.vars.size(); i++) {
        coordinates[body_.vars[i].second] = axes_[i].value;
    }
    for (const Expr guard : body_.guards) {
        add_guard(cx_.guards[point()].emplace_back(substitute(guard, coordinates)));
    }
}

void StageAxes::undo(const Split& split, const Relation& relation) {
    LoopAxis& old = *relation.whole;
    const Expr start = old.range.min + relation.outer->value * relation.inner->range.extent;
    const bool shifts = split.tail == Tail::ShiftInwards || split.tail == Tail::ShiftInwardsAndBlend;
    const Expr value = (shifts ? shifted(relation, start) : start) + relation.inner->value;
    if (split.tail == Tail::GuardWithIf) {
        old.value = guarded(old, value);
        return;
    }
    if (split.tail == Tail::Predicate || split.tail == Tail::PredicateLoads || split.tail == Tail::PredicateStores) {
        predicate(relation, split.tail, value);
        return;
    }
    old.value = named(old.name, value);
    const Interval asked = to_interval(old.range);
    cx_.result.widenings.push_back({relation.step->directive, place_, {old.value, old.value}, asked});
    if (blends(*relation.step)) {
        const Expr is_new = shifts ? less_equal(start, old.value) : less_equal(old.value, asked.max);
        is_new_ = is_new_ ? both(is_new_, is_new) : is_new;
        blended_.insert(old.sources.begin(), old.sources.end());
    }
}

/// Once the lanes are gone, the start of a vector is all that is left of the Var, so it takes the name.
Expr StageAxes::shifted(const Relation& relation, Expr base) {
    const LoopAxis& old = *relation.whole;
    base = min(base, old.range.min + old.range.extent - relation.inner->range.extent);
    return base->op == Op::Min ? named(relation.inner->kind == LoopKind::Vector ? old.name : old.name + ".base", base)
                               : base;
}

void StageAxes::predicate(const Relation& relation, Tail tail, Expr value) {
    LoopAxis& axis = *relation.whole;
    if (!can_go_unmasked(axis, tail)) {
        axis.value = guarded(axis, value, Masking::Everything);
        return;
    }
    const Expr raw = named(axis.name, value);
    const bool masks_loads = tail == Tail::PredicateLoads;
    const Expr inside = guarded(axis, raw, masks_loads ? Masking::Loads : Masking::Stores);
    axis.value = masks_loads ? inside : raw;
    axis.stored = masks_loads ? raw : inside;
    cx_.result.widenings.push_back(
        {relation.step->directive, place_, {axis.value, axis.value}, to_interval(axis.range)});
}

/// Masking everything gives the same result, so that is what happens wherever the other accesses might do harm.
bool StageAxes::can_go_unmasked(const LoopAxis& axis, Tail tail) const {
    if (tail == Tail::Predicate || !axis.var || *axis.var < body_.domain.size() || first_own_ > 0 ||
        has_production_inside(cx_, place_)) {
        return false;
    }
    // A blend loads from where it stores, which is allocated only as far as the stores go.
    if (std::ranges::any_of(stage_.order.steps, blends)) {
        return false;
    }
    const VarId var = body_.vars[*axis.var].second;
    Dependence moves(var);
    const auto scatters = [&](const StageBody::Write& write) {
        return std::ranges::any_of(write.args, [&](Expr arg) { return !is_bare(arg, var) && moves(arg); });
    };
    PlaceId production = place_;
    while (cx_.place(production).kind != PlaceKind::Production) {
        production = cx_.place(production).parent;
    }
    // The lanes that were not loaded would overwrite what a sliding window keeps.
    const bool may_slide = cx_.place(cx_.place(place_).storage).parent != cx_.place(production).level;
    return std::ranges::none_of(body_.writes, scatters) && (tail == Tail::PredicateStores || !may_slide);
}

void StageAxes::undo(const Fuse&, const Relation& relation) {
    const Expr fused = relation.whole->value;
    const Expr width = max(relation.inner->range.extent, ir_.index(1));
    relation.inner->value = named(relation.inner->name, fused % width + relation.inner->range.min);
    relation.outer->value = named(relation.outer->name, fused / width + relation.outer->range.min);
}

/// The outermost level at which all that `e` needs is known.
size_t StageAxes::level_for(Expr e) const {
    size_t level = 0;
    for_each_node(e, [&](Expr node) {
        if (const auto found = node->op == Op::Var ? level_of_.find(node->var()) : level_of_.end();
            found != level_of_.end()) {
            level = std::max(level, found->second);
        }
    });
    return level;
}

Expr StageAxes::named(std::string name, Expr value) {
    if (value->args.empty()) {
        return value;
    }
    const VarId var = ir_.add(
        {std::move(name), Type::index(), VarRole::Coordinate, value->origin, value, {}, stage_.func, stage_id_});
    level_of_[var] = level_for(value);
    nest_.steps[path_[level_of_[var]]].push_back({var});
    return ir_.var(var);
}

void StageAxes::add_guard(Expr condition, Masking masking, bool is_tail) {
    if (as_int(condition) != 1) {
        const size_t level = level_for(condition);
        (level < first_own_ ? nest_.entry_guards[path_[first_own_]] : nest_.steps[path_[level]])
            .push_back({.guard = condition, .masking = masking, .tail_of = is_tail ? point() : PlaceId()});
    }
}

/// Skips the turns in which the value is past the end of its axis.
Expr StageAxes::guarded(const LoopAxis& axis, Expr value, Masking masking, bool is_tail) {
    const Expr raw = named(axis.name, value);
    const Expr last = to_interval(axis.range).max;
    const Expr inside = less_equal(raw, last);
    if (as_int(inside) == 1) {
        return raw;
    }
    add_guard(inside, masking, is_tail);
    const Expr clamped = min(raw, last);
    if (clamped->op != Op::Min) {
        return clamped;
    }
    const Expr promise = named(axis.name, clamped);
    // What is computed in a shared loop is not behind the guard, so there the clamp has to stay.
    if (level_for(raw) >= first_own_) {
        cx_.promises[promise->var()] = raw;
    }
    return promise;
}

} // namespace lw
