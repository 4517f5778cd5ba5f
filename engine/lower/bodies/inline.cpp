#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/lower/bodies/accesses.h"
#include "engine/lower/bodies/conditions.h"
#include "engine/lower/passes.h"

#include <algorithm>

namespace lw {
namespace {

/// The value of each inlined call, by callee and coordinates. Without it, a chain of stencils would be exponential.
using InlinedCalls = std::unordered_map<Expr, Expr>;

/// Also puts in what is known of shapes and scalars, and moves each `require` and `print` to the body's effects.
class Inliner : public ExprRewriter {
public:
    Inliner(Lowering& cx, StageBody& body, InlinedCalls& calls, Substitution vars)
        : cx_(cx), body_(body), calls_(calls), vars_(std::move(vars)) {}

    using ExprRewriter::rewrite_all;

private:
    Expr rewrite(Expr e) override {
        if (e->op == Op::Var) {
            const auto found = vars_.find(e->var());
            return found != vars_.end() ? found->second : body_.assumptions(cx_.known(e));
        }
        if (e->op == Op::Require || e->op == Op::Print) {
            return take_effect(e);
        }
        // The side that a specialization rules out must leave no effects behind.
        if (const auto chosen = e->op == Op::Select ? as_int((*this)(e->args[0])) : std::nullopt) {
            return (*this)(e->args[*chosen != 0 ? 1 : 2]);
        }
        const Expr folded = rebuild(e, rewrite_all(e->args));
        if (e->op == Op::Call && folded->op == Op::Call && cx_.is_inlined(e->func())) {
            return value_of(folded);
        }
        const Expr known = body_.assumptions.value_of(folded);
        return known ? known : folded;
    }

    Expr take_effect(Expr e) {
        const std::vector<Expr> args = rewrite_all(e->args);
        // Like a store, it happens once for each alternative of a gather, and not at all for an undef.
        for (const StageBody::Write& each : writes_of(std::span(args).subspan(2), std::span(args).subspan(1, 1))) {
            Expr condition = each.value;
            if (each.condition) {
                condition =
                    select(each.condition, condition, cx_.ir.constant(Type::boolean(), e->op == Op::Require ? 1 : 0));
            }
            body_.effects.push_back({e->op, e->origin, TextId{static_cast<int32_t>(e->payload)}, condition, each.args});
        }
        return args[0];
    }

    Expr value_of(Expr call) {
        if (const auto found = calls_.find(call); found != calls_.end()) {
            return found->second;
        }
        cx_.check_budget(call->origin);
        const Func& callee = cx_.pipeline.funcs[call->func()];
        Substitution args;
        for (size_t d = 0; d < callee.args.size(); d++) {
            args[callee.args[d]] = call->args[d];
        }
        const Expr definition = cx_.pipeline.stages[callee.stages.front()].values[call->element()];
        const Expr value = Inliner(cx_, body_, calls_, std::move(args))(definition);
        calls_.emplace(call, value);
        return value;
    }

    Lowering& cx_;
    StageBody& body_;
    InlinedCalls& calls_;
    Substitution vars_;
};

/// Variables of its own keep a stage's nodes, and so their origins, apart from those of every other stage.
Substitution own_variables(Lowering& cx, const Stage& stage, StageBody& body) {
    std::vector<VarId> names;
    std::ranges::transform(stage.domain, std::back_inserter(names), &ReductionVar::var);
    for (size_t d = 0; d < stage.args.size(); d++) {
        const VarId name = cx.pipeline.funcs[stage.func].args[d];
        if (is_bare(stage.args[d], name)) {
            names.push_back(name);
        }
    }
    Substitution own;
    for (const VarId name : names) {
        body.vars.emplace_back(name, cx.ir.add({.name = cx.ir[name].name, .role = cx.ir[name].role}));
        own[name] = cx.ir.var(body.vars.back().second);
    }
    return own;
}

/// Takes a guard that only limits one RVar, such as `r < n`, into that RVar's range.
bool narrows_domain(Lowering& cx, StageBody& body, Expr guard) {
    const auto is_invariant = [&](Expr e) { return e->youngest < body.vars.front().second; };
    const Expr excess = excess_of(guard);
    for (size_t i = 0; excess && i < body.domain.size(); i++) {
        const Expr var = cx.ir.var(body.vars[i].second);
        const Linear sum(excess);
        const auto term = std::ranges::find(sum.terms, var, &Linear::Term::atom);
        if (term == sum.terms.end() || !is_invariant(excess - var * term->coefficient)) {
            continue;
        }
        const Expr rest = excess - var * term->coefficient;
        Interval& range = body.domain[i];
        if (const int64_t weight = term->coefficient; weight > 0) {
            range.max = min(range.max, (rest * -1) / weight);
        } else {
            range.min = max(range.min, (rest + (-weight - 1)) / -weight);
        }
        return true;
    }
    return false;
}

/// What follows from a comparison with data, whatever the data are: `r <= 6` from `r <= clamp(in(x), 0, 6)`.
Expr whatever_the_data(Expr condition) {
    if ((condition->op != Op::Less && condition->op != Op::LessEqual) || condition->args[0]->type != Type::index()) {
        return {};
    }
    IntervalFinder any_data({});
    const Expr low = any_data(condition->args[0]).min;
    const Expr high = any_data(condition->args[1]).max;
    return low && high ? binary(condition->op, low, high) : Expr();
}

void add_domain(Lowering& cx, const Stage& stage, Inliner& inliner, StageBody& body) {
    for (const ReductionVar& rvar : stage.domain) {
        const Range range{inliner(rvar.range.min), inliner(rvar.range.extent)};
        if (range.min->reads_memory || range.extent->reads_memory) {
            cx.diagnostics.error(cx.ir.span(stage.origin),
                                 "the range of '{}' reads a buffer or a Func, which is not supported",
                                 cx.ir[rvar.var].name);
            throw Rejected();
        }
        body.domain.push_back(to_interval(range));
    }
    for (const Expr condition : stage.conditions) {
        for (const Expr part : conjuncts_of(inliner(condition))) {
            if (part->reads_memory) {
                body.conditions.push_back(part);
            }
            const Expr guard = part->reads_memory ? whatever_the_data(part) : part;
            if (guard && as_int(guard) != 1 && !narrows_domain(cx, body, guard)) {
                body.guards.push_back(guard);
            }
        }
    }
}

StageBody body_of(Lowering& cx, const Stage& stage, const Assumptions& assumptions) {
    const OriginScope scope(cx.ir, stage.origin);
    StageBody body{.assumptions = assumptions};
    InlinedCalls calls;
    Inliner inliner(cx, body, calls, own_variables(cx, stage, body));
    add_domain(cx, stage, inliner, body);
    const std::vector<Expr> args = inliner.rewrite_all(stage.args);
    body.writes = writes_of(args, inliner.rewrite_all(stage.values));
    clamp_coordinates(cx, body);
    record_reads(cx, stage, body);
    return body;
}

/// Gives a definition and each of its specializations a body, and notes which of them can run.
void add_bodies(Lowering& cx, StageId id, Assumptions assumptions) {
    const Stage& stage = cx.pipeline.stages[id];
    Choice choice;
    bool is_decided = false;
    for (const Stage::Specialization& variant : stage.specializations) {
        if (!variant.stage) {
            is_decided = true;
            continue;
        }
        const Expr condition = assumptions(cx.known(variant.condition));
        Assumptions inside = assumptions;
        const auto known = as_int(condition);
        if (!known) {
            inside.add(condition, true);
            assumptions.add(condition, false);
        }
        add_bodies(cx, variant.stage, inside);
        if (!is_decided && known != 0) {
            choice.branches.push_back({known ? Expr() : condition, variant.stage, variant.directive});
            is_decided = known.has_value();
        }
    }
    cx.bodies.emplace(id, body_of(cx, stage, assumptions));
    if (!is_decided) {
        choice.branches.push_back({.stage = id});
    }
    if (!stage.specializations.empty()) {
        cx.choices.emplace(id, std::move(choice));
    }
}

} // namespace

StmtId inline_funcs(Lowering& cx, StmtId program) {
    for (const FuncId func : cx.result.order) {
        if (cx.is_inlined(func)) {
            continue;
        }
        for (const StageId stage : cx.pipeline.funcs[func].stages) {
            add_bodies(cx, stage, {});
        }
    }
    return program;
}

} // namespace lw
