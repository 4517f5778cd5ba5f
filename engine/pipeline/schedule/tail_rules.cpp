// Which tails a split may have, and which it gets by default.

#include "engine/pipeline/schedule/tail_rules.h"

#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"
#include "engine/pipeline/schedule/subject.h"

#include <unordered_set>

namespace lw {

bool blends(const LoopOrder::Step& step) {
    const auto* split = std::get_if<Split>(&step.action);
    return split && (split->tail == Tail::ShiftInwardsAndBlend || split->tail == Tail::RoundUpAndBlend);
}

std::string_view to_string(Tail tail) {
    constexpr std::string_view names[] = {"Auto",           "GuardWithIf",    "RoundUp",         "ShiftInwards",
                                          "Predicate",      "PredicateLoads", "PredicateStores", "ShiftInwardsAndBlend",
                                          "RoundUpAndBlend"};
    return names[static_cast<size_t>(tail)];
}

namespace directives {
namespace {

/// Takes a property of loops across a step: those that it makes have it if any that it takes did.
bool pass_on(std::unordered_set<VarId>& loops, const std::vector<VarId>& from, const std::vector<VarId>& to) {
    size_t found = 0;
    for (const VarId var : from) {
        found += loops.erase(var);
    }
    if (found > 0) {
        loops.insert(to.begin(), to.end());
    }
    return found > 0;
}

/// Whether a loop comes from the inner half of an earlier split, so that running past its end repeats points.
bool is_inner(const LoopOrder& order, VarId var) {
    std::unordered_set<VarId> inner;
    for (const LoopOrder::Step& step : order.steps) {
        pass_on(inner, loops_taken(step), loops_made(step));
        if (const auto* split = std::get_if<Split>(&step.action)) {
            inner.insert(split->inner.var);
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
        } else if (const auto* rename = std::get_if<Rename>(&step.action)) {
            const Expr inherited = std::exchange(factors[rename->old.var], Expr());
            factors[rename->name.var] = inherited;
        } else {
            factors.erase(std::get<Fuse>(step.action).fused.var);
        }
    }
    return factors[var];
}

/// The split with PredicateLoads or PredicateStores whose inner loop this is, if there is one.
const LoopOrder::Step* predicating_step(const LoopOrder& order, VarId var) {
    for (auto step = order.steps.rbegin(); step != order.steps.rend(); ++step) {
        if (const auto* rename = std::get_if<Rename>(&step->action); rename && rename->name.var == var) {
            var = rename->old.var;
        } else if (std::ranges::count(loops_made(*step), var) > 0) {
            const auto* split = std::get_if<Split>(&step->action);
            const bool predicates = split && split->inner.var == var &&
                                    (split->tail == Tail::PredicateLoads || split->tail == Tail::PredicateStores);
            return predicates ? &*step : nullptr;
        }
    }
    return nullptr;
}

/// Whether a split cuts a serial piece of an earlier split, and reaches nothing outside that piece.
bool stays_in_piece(const LoopOrder& order, const LoopOrder::Step& step) {
    const auto& split = std::get<Split>(step.action);
    std::optional<int64_t> extent;
    for (const LoopOrder::Step* earlier = order.steps.data(); earlier != &step; earlier++) {
        if (std::ranges::count(loops_made(*earlier), split.old.var) > 0) {
            const auto* maker = std::get_if<Split>(&earlier->action);
            extent = maker && maker->inner.var == split.old.var ? as_int(maker->factor) : std::nullopt;
        }
    }
    const auto is_parallel = [&](const LoopOrder::Loop& loop) {
        return is_unordered(loop.kind) && loop.made_by == step.directive;
    };
    const std::optional<int64_t> factor = as_int(split.factor);
    return extent && factor && std::ranges::none_of(order.loops, is_parallel) &&
           (*extent % *factor == 0 || (split.tail == Tail::ShiftInwardsAndBlend && *factor <= *extent));
}

/// Empty if the tail is legal.
std::string_view objection_to(const Subject& subject, const Split& split) {
    const Tail tail = split.tail;
    if (tail == Tail::Auto || tail == Tail::GuardWithIf || tail == Tail::Predicate) {
        return {};
    }
    if (subject.find(split.old)->exact) {
        return "it would visit points outside the RDom, or some twice";
    }
    const bool splits_inner = is_inner(subject.stage().order, split.old.var);
    if (subject.stage().number > 0 && (tail == Tail::ShiftInwards || (tail == Tail::RoundUp && splits_inner))) {
        return "it would apply the update to some points twice";
    }
    if (tail == Tail::PredicateLoads && splits_inner) {
        return "the loop is inside an earlier split, so its tail would overwrite points of the next piece";
    }
    return {};
}

void offer_guard(Diagnostic& error, const Split& split) {
    error.note({}, "TailStrategy::GuardWithIf is always safe");
    if (split.tail_span) {
        error.fix(split.tail_span, "TailStrategy::GuardWithIf");
    }
}

} // namespace

Tail tail_of(const Subject& subject, const Split& split) {
    if (split.old.var == subject.pipeline.outermost) {
        return Tail::GuardWithIf;
    }
    if (split.tail != Tail::Auto) {
        return split.tail;
    }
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
    if (const LoopOrder::Step* step = predicating_step(subject.stage().order, split.old.var)) {
        const auto& earlier = std::get<Split>(step->action);
        offer_guard(subject.diagnostics
                        .error(subject.span, "'{}' cannot split '{}', the inner loop of a split with TailStrategy::{}",
                               subject.name(), subject.name(split.old), to_string(earlier.tail))
                        .note(subject.pipeline.span_of(step->directive), "that split must be the innermost"),
                    earlier);
        return false;
    }
    const std::string_view reason = objection_to(subject, split);
    if (!reason.empty()) {
        offer_guard(subject.diagnostics.error(subject.span, "'{}' cannot split '{}' with TailStrategy::{}: {}",
                                              subject.name(), subject.name(split.old), to_string(split.tail), reason),
                    split);
    }
    return reason.empty();
}

bool check_blends(const Subject& subject, const LoopOrder& order, bool is_strict) {
    if (subject.stage().races_allowed_by) {
        return true;
    }
    std::unordered_set<VarId> parallel;
    for (const LoopOrder::Loop& loop : order.loops) {
        if (is_unordered(loop.kind)) {
            parallel.insert(loop.var);
        }
    }
    // Back to the dimensions that have a parallel loop, and then forward to all that is made from those.
    for (auto step = order.steps.rbegin(); step != order.steps.rend(); ++step) {
        pass_on(parallel, loops_made(*step), loops_taken(*step));
    }
    for (const LoopOrder::Step& step : order.steps) {
        const auto* split = std::get_if<Split>(&step.action);
        if (pass_on(parallel, loops_taken(step), loops_made(step)) && blends(step) &&
            (is_strict || !stays_in_piece(order, step))) {
            Diagnostic& error = subject.diagnostics.error(
                subject.span,
                "'{}' cannot both split '{}' with TailStrategy::{} and run that dimension in parallel: "
                "a blend writes back points that another thread may be computing",
                subject.name(), subject.name(split->old), to_string(split->tail));
            if (step.directive != subject.directive) {
                error.note(subject.pipeline.span_of(step.directive), "the split is here");
            }
            offer_guard(error, *split);
            return false;
        }
    }
    return true;
}

} // namespace directives
} // namespace lw
