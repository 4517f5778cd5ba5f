#include "engine/pipeline/schedule/directive.h"

#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"
#include "engine/pipeline/pipeline.h"
#include "engine/pipeline/schedule/associative.h"

#include <algorithm>
#include <unordered_set>

namespace lw {
namespace {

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
    auto find(VarRef var) const { return std::ranges::find(loops(), var.var, &LoopOrder::Loop::var); }
};

bool require_loop(const Subject& subject, VarRef var) {
    if (subject.find(var) != subject.loops().end()) {
        return true;
    }
    report_missing_loop(subject.pipeline, {subject.id}, {var.var, subject.span_of(var)}, subject.diagnostics);
    return false;
}

/// A new loop may take the name of one that it replaces, but of no other.
bool require_unused(const Subject& subject, VarRef var, std::initializer_list<VarRef> replaced) {
    if (subject.find(var) == subject.loops().end() || std::ranges::count(replaced, var.var, &VarRef::var) > 0) {
        return true;
    }
    subject.diagnostics.error(subject.span_of(var), "'{}' already has a loop '{}'", subject.name(), subject.name(var))
        .note({}, "give the new loop a Var of its own");
    return false;
}

bool require_invariant(const Subject& subject, Expr e, std::string_view what) {
    bool varies = e->reads_memory;
    for_each_node(e, [&](Expr node) {
        const VarRole role = node->op == Op::Var ? (*e->ir)[node->var()].role : VarRole::Scalar;
        varies |= role == VarRole::Pure || role == VarRole::Reduction;
    });
    if (varies) {
        subject.diagnostics.error(subject.span,
                                  "{} of '{}' may use only constants, scalar inputs and the sizes of inputs", what,
                                  subject.name());
    }
    return !varies;
}

/// Whether a loop comes from the inner half of an earlier split, so that running past its end repeats points.
bool is_inner(const LoopOrder& order, VarId var) {
    std::unordered_set<VarId> inner;
    for (const LoopOrder::Step& step : order.steps) {
        if (const auto* split = std::get_if<Split>(&step.action)) {
            if (inner.erase(split->old.var) > 0) {
                inner.insert(split->outer.var);
            }
            inner.insert(split->inner.var);
        } else if (const Fuse& fuse = std::get<Fuse>(step.action);
                   inner.erase(fuse.inner.var) + inner.erase(fuse.outer.var) > 0) {
            inner.insert(fuse.fused.var);
        }
    }
    return inner.contains(var);
}

/// The factor of an earlier ShiftInwards split that already keeps this loop inside the region.
Expr covering_factor(const LoopOrder& order, VarId var) {
    std::unordered_map<VarId, Expr> factors;
    for (const LoopOrder::Step& step : order.steps) {
        if (const auto* split = std::get_if<Split>(&step.action)) {
            const bool shifts = split->tail == Tail::ShiftInwards;
            const Expr inherited = std::exchange(factors[split->old.var], Expr());
            factors[split->outer.var] = shifts ? split->factor : inherited;
            factors[split->inner.var] = shifts ? Expr() : inherited;
        } else {
            factors.erase(std::get<Fuse>(step.action).fused.var);
        }
    }
    return factors[var];
}

Tail automatic_tail(const Subject& subject, const Split& split) {
    const LoopOrder& order = subject.stage().order;
    if (subject.find(split.old)->exact) {
        return Tail::GuardWithIf;
    }
    if (subject.stage().number > 0) {
        return is_inner(order, split.old.var) ? Tail::GuardWithIf : Tail::RoundUp;
    }
    const Expr covering = covering_factor(order, split.old.var);
    return covering && as_int(less_equal(simplify(split.factor), covering)) == 1 ? Tail::RoundUp : Tail::ShiftInwards;
}

bool check_tail(const Subject& subject, const Split& split) {
    if (split.tail == Tail::Auto || split.tail == Tail::GuardWithIf) {
        return true;
    }
    std::string_view reason;
    if (subject.find(split.old)->exact) {
        reason = "it would visit points outside the RDom, or some twice";
    } else if (subject.stage().number > 0 &&
               (split.tail == Tail::ShiftInwards || is_inner(subject.stage().order, split.old.var))) {
        reason = "it would apply the update to some points twice";
    } else {
        return true;
    }
    subject.diagnostics
        .error(subject.span, "'{}' cannot split '{}' with TailStrategy::{}: {}", subject.name(),
               subject.name(split.old), to_string(split.tail), reason)
        .note({}, "TailStrategy::GuardWithIf is always safe");
    return false;
}

bool check(const Subject& subject, const Split& split) {
    if (!require_loop(subject, split.old) || !require_unused(subject, split.outer, {split.old}) ||
        !require_unused(subject, split.inner, {split.old}) ||
        !require_invariant(subject, split.factor, "a split factor")) {
        return false;
    }
    if (split.outer.var == split.inner.var) {
        subject.diagnostics.error(subject.span_of(split.inner),
                                  "'{}' splits '{}' into two loops that are both named '{}'", subject.name(),
                                  subject.name(split.old), subject.name(split.inner));
        return false;
    }
    if (const auto factor = as_int(simplify(split.factor)); factor && *factor <= 0) {
        subject.diagnostics.error(subject.span, "'{}' splits '{}' by {}, but a factor must be at least 1",
                                  subject.name(), subject.name(split.old), *factor);
        return false;
    }
    return check_tail(subject, split);
}

void apply(const Subject& subject, Split split) {
    split.factor = simplify(split.factor);
    if (split.tail == Tail::Auto) {
        split.tail = automatic_tail(subject, split);
    }
    const auto inner = subject.find(split.old);
    inner->made_by = subject.directive;
    LoopOrder::Loop outer = *inner;
    inner->var = split.inner.var;
    outer.var = split.outer.var;
    subject.loops().insert(inner + 1, outer);
    subject.stage().order.steps.push_back({subject.directive, split});
}

/// Loops whose turns depend on each other may change places only in a sum or its like.
bool require_same_order(const Subject& subject, const std::vector<LoopOrder::Loop>& after) {
    std::vector<VarId> was;
    std::vector<VarId> is;
    for (size_t i = 0; i < after.size(); i++) {
        if (subject.loops()[i].ordered) {
            was.push_back(subject.loops()[i].var);
        }
        if (after[i].ordered) {
            is.push_back(after[i].var);
        }
    }
    const auto [before, now] = std::ranges::mismatch(was, is);
    if (before == was.end() || is_order_free(subject.stage())) {
        return true;
    }
    subject.diagnostics
        .error(subject.span,
               "'{}' cannot swap '{}' and '{}': its result depends on the order in which they are visited",
               subject.name(), subject.name({*before}), subject.name({*now}))
        .note(subject.pipeline.ir->span(subject.stage().origin), "this update is not a plain sum, product, min or max");
    return false;
}

bool check(const Subject& subject, const Fuse& fuse) {
    if (!require_loop(subject, fuse.inner) || !require_loop(subject, fuse.outer) ||
        !require_unused(subject, fuse.fused, {fuse.inner, fuse.outer})) {
        return false;
    }
    if (fuse.inner.var == fuse.outer.var) {
        subject.diagnostics.error(subject.span, "'{}' fuses '{}' with itself", subject.name(),
                                  subject.name(fuse.inner));
        return false;
    }
    std::vector<LoopOrder::Loop> after = subject.loops();
    std::erase_if(after, [&](const LoopOrder::Loop& loop) { return loop.var == fuse.outer.var; });
    after.insert(std::ranges::find(after, fuse.inner.var, &LoopOrder::Loop::var) + 1, *subject.find(fuse.outer));
    return require_same_order(subject, after);
}

void apply(const Subject& subject, const Fuse& fuse) {
    const LoopOrder::Loop outer = *subject.find(fuse.outer);
    subject.loops().erase(subject.find(fuse.outer));
    LoopOrder::Loop& fused = *subject.find(fuse.inner);
    fused.var = fuse.fused.var;
    fused.exact |= outer.exact;
    fused.ordered |= outer.ordered;
    fused.made_by = subject.directive;
    subject.stage().order.steps.push_back({subject.directive, fuse});
}

std::vector<LoopOrder::Loop> reordered(const Subject& subject, const Reorder& reorder) {
    std::vector<LoopOrder::Loop> loops = subject.loops();
    auto next = reorder.vars.begin();
    for (LoopOrder::Loop& loop : loops) {
        if (std::ranges::count(reorder.vars, loop.var, &VarRef::var) > 0) {
            loop = *subject.find(*next++);
        }
    }
    return loops;
}

bool check(const Subject& subject, const Reorder& reorder) {
    std::unordered_set<VarId> named;
    for (const VarRef var : reorder.vars) {
        if (!require_loop(subject, var)) {
            return false;
        }
        if (!named.insert(var.var).second) {
            subject.diagnostics.error(subject.span_of(var), "this reorder of '{}' names '{}' twice", subject.name(),
                                      subject.name(var));
            return false;
        }
    }
    return require_same_order(subject, reordered(subject, reorder));
}

void apply(const Subject& subject, const Reorder& reorder) {
    subject.loops() = reordered(subject, reorder);
}

bool check(const Subject& subject, const Mark& mark) {
    if (!require_loop(subject, mark.var)) {
        return false;
    }
    const bool at_once = mark.kind == LoopKind::Parallel || mark.kind == LoopKind::Vector;
    if (!at_once || !subject.find(mark.var)->ordered) {
        return true;
    }
    subject.diagnostics
        .error(subject.span,
               "'{}' cannot run '{}' {}: different turns may touch the same points, which would be a race",
               subject.name(), subject.name(mark.var), mark.kind == LoopKind::Parallel ? "in parallel" : "as a vector")
        .note(subject.pipeline.ir->span(subject.stage().origin), "the update is here");
    return false;
}

void apply(const Subject& subject, const Mark& mark) {
    LoopOrder::Loop& loop = *subject.find(mark.var);
    loop.kind = mark.kind;
    loop.marked_by = subject.directive;
}

bool check(const Subject&, const ComputeAt&) {
    return true;
}

void apply(const Subject& subject, const ComputeAt& at) {
    subject.func().compute = {at.level, subject.directive};
}

bool check(const Subject&, const StoreAt&) {
    return true;
}

void apply(const Subject& subject, const StoreAt& at) {
    subject.func().store = {at.level, subject.directive};
}

bool check(const Subject& subject, const Bound& bound) {
    if (std::ranges::count(subject.func().args, bound.var.var) == 0) {
        subject.diagnostics.error(subject.span_of(bound.var), "'{}' cannot bound '{}', which is not one of its Vars",
                                  subject.name(), subject.name(bound.var));
        return false;
    }
    if (const auto extent = as_int(simplify(bound.range.extent)); extent && *extent <= 0) {
        subject.diagnostics.error(subject.span, "'{}' bounds '{}' to an extent of {}, but an extent must be at least 1",
                                  subject.name(), subject.name(bound.var), *extent);
        return false;
    }
    return require_invariant(subject, bound.range.extent, "a bound") &&
           (!bound.range.min || require_invariant(subject, bound.range.min, "a bound"));
}

void apply(const Subject& subject, const Bound& bound) {
    Func& func = subject.func();
    const auto dimension = static_cast<int>(std::ranges::find(func.args, bound.var.var) - func.args.begin());
    const Range range{bound.range.min ? simplify(bound.range.min) : Expr(), simplify(bound.range.extent)};
    func.bounds.push_back({dimension, range, subject.directive});
}

bool check(const Subject& subject, const Unscheduled&) {
    const LoopOrder& order = subject.stage().order;
    if (order.steps.empty() && std::ranges::none_of(order.loops, [](auto loop) { return bool(loop.marked_by); })) {
        return true;
    }
    subject.diagnostics.error(subject.span, "'{}' is marked unscheduled, but already has a schedule", subject.name());
    return false;
}

void apply(const Subject& subject, const Unscheduled&) {
    subject.stage().unscheduled = true;
}

/// The split or fuse that took a loop away, if one did.
DirectiveId remover_of(const LoopOrder& order, VarId var) {
    for (auto step = order.steps.rbegin(); step != order.steps.rend(); ++step) {
        const auto* split = std::get_if<Split>(&step->action);
        const auto* fuse = std::get_if<Fuse>(&step->action);
        if (split ? split->old.var == var : fuse->inner.var == var || fuse->outer.var == var) {
            return step->directive;
        }
    }
    return {};
}

} // namespace

std::string_view to_string(Tail tail) {
    constexpr std::string_view names[] = {"Auto",           "GuardWithIf",    "RoundUp",         "ShiftInwards",
                                          "Predicate",      "PredicateLoads", "PredicateStores", "ShiftInwardsAndBlend",
                                          "RoundUpAndBlend"};
    return names[static_cast<size_t>(tail)];
}

void report_missing_loop(const Pipeline& pipeline, const std::vector<StageId>& stages, VarRef var,
                         Diagnostics& diagnostics) {
    const Ir& ir = *pipeline.ir;
    const std::string& name = ir[var.var].name;
    Diagnostic& error = diagnostics.error(var.span, "'{}' has no loop '{}'", pipeline.name_of(stages.front()), name);
    std::vector<std::string> names;
    for (const StageId stage : stages) {
        const LoopOrder& order = pipeline.stages[stage].order;
        if (const DirectiveId remover = remover_of(order, var.var)) {
            error.note(pipeline.span_of(remover), "this replaced '{}'", name);
        }
        std::string list;
        for (const LoopOrder::Loop& loop : order.loops) {
            names.push_back(ir[loop.var].name);
            list += (list.empty() ? "" : ", ") + names.back();
        }
        error.note({}, "the loops of '{}', innermost first: {}", pipeline.name_of(stage), list.empty() ? "none" : list);
    }
    // Every short name is one letter from every other.
    if (const auto nearest = nearest_name(name, names); nearest && name.size() > 3) {
        error.fix(var.span, *nearest);
    }
}

bool schedule(Pipeline& pipeline, const Directive& directive, Diagnostics& diagnostics) {
    const Subject subject{pipeline, diagnostics, directive.stage, DirectiveId{pipeline.directives.size()},
                          pipeline.ir->span(directive.origin)};
    if (!std::visit([&](const auto& action) { return check(subject, action); }, directive.action)) {
        return false;
    }
    pipeline.directives.add(directive);
    std::visit([&](const auto& action) { apply(subject, action); }, directive.action);
    return true;
}

} // namespace lw
