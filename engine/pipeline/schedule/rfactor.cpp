// `f(x) += g(r.x, r.y)` with `rfactor(r.y, u)` becomes
//
//     f_intm(x, u) = 0;
//     f_intm(x, u) += g(r.x, u);
//     f(x) += f_intm(x, r.y);
//
// The loops that splits and fuses have made of the RVars become the RVars of these two updates.

#include "engine/ir/operators.h"
#include "engine/ir/prove.h"
#include "engine/pipeline/schedule/associative.h"
#include "engine/pipeline/schedule/redirect.h"
#include "engine/pipeline/schedule/subject.h"

namespace lw::directives {
namespace {

/// A stage's domain in terms of its present loops.
struct LoopDomain {
    /// Of each loop that is made from RVars.
    std::unordered_map<VarId, Range> ranges;
    /// Of each RVar of the definition.
    Substitution values;
    /// These hold where a split has not run past the end of what it split.
    std::vector<Expr> guards;
    /// The steps that concern only Vars, and the first that fuses a Var with an RVar.
    std::vector<LoopOrder::Step> pure_steps;
    DirectiveId mixed_by;

    LoopDomain(Pipeline& pipeline, const Stage& stage) : ir_(*pipeline.ir) {
        for (const auto& [var, range] : stage.domain) {
            ranges[var] = {simplify(range.min), simplify(range.extent)};
            values[var] = ir_.var(var);
        }
        for (const LoopOrder::Step& step : stage.order.steps) {
            const std::vector<VarId> taken = loops_taken(step);
            const auto rvars = std::ranges::count_if(taken, [&](VarId var) { return ranges.contains(var); });
            if (rvars == 0) {
                pure_steps.push_back(step);
            } else if (rvars < std::ssize(taken)) {
                mixed_by = step.directive;
                return;
            } else {
                const OriginScope scope(ir_, pipeline.directives[step.directive].origin);
                std::visit([&](const auto& action) { follow(action); }, step.action);
            }
        }
    }

    void replace(const Substitution& loops) {
        for (auto& [var, value] : values) {
            value = substitute(value, loops);
        }
        for (Expr& guard : guards) {
            guard = substitute(guard, loops);
        }
    }

private:
    Range take(VarRef loop) { return ranges.extract(loop.var).mapped(); }

    void follow(const Split& split) {
        const Range old = take(split.old);
        const Expr offset = ir_.var(split.outer.var) * split.factor + ir_.var(split.inner.var);
        ranges[split.inner.var] = {ir_.index(0), split.factor};
        ranges[split.outer.var] = {ir_.index(0), (old.extent + split.factor - 1) / split.factor};
        replace({{split.old.var, old.min + offset}});
        if (as_int(old.extent % split.factor) != 0) {
            guards.push_back(less(offset, old.extent));
        }
    }

    void follow(const Fuse& fuse) {
        const Range inner = take(fuse.inner);
        const Range outer = take(fuse.outer);
        const Expr fused = ir_.var(fuse.fused.var);
        ranges[fuse.fused.var] = {ir_.index(0), max(inner.extent, ir_.index(0)) * outer.extent};
        replace(
            {{fuse.inner.var, inner.min + fused % inner.extent}, {fuse.outer.var, outer.min + fused / inner.extent}});
    }

    void follow(const Rename& rename) {
        const Range range = take(rename.old);
        ranges[rename.name.var] = range;
        replace({{rename.old.var, ir_.var(rename.name.var)}});
    }

    Ir& ir_;
};

/// Makes an update's expressions those of the intermediate.
class ToIntermediate : public DefinitionRewriter {
public:
    ToIntermediate(FuncId from, FuncId to, const Substitution& rvars, const std::vector<Expr>& new_args)
        : from_(from), to_(to), rvars_(rvars), new_args_(new_args) {}

private:
    Expr rewrite(Expr e) override {
        if (e->op == Op::Var) {
            return rvars_.contains(e->var()) ? rvars_.at(e->var()) : e;
        }
        if (e->op != Op::Call || e->func() != from_) {
            return descend(e);
        }
        std::vector<Expr> args = rewrite_all(e->args);
        args.insert(args.end(), new_args_.begin(), new_args_.end());
        return e->ir->written(e->origin, Op::Call, e->type, args, call_payload(to_, e->element()));
    }

    FuncId from_;
    FuncId to_;
    const Substitution& rvars_;
    const std::vector<Expr>& new_args_;
};

/// The Var that stands for a loop in the intermediate, if the loop is kept.
VarId var_for(const RFactor& factor, VarId loop) {
    const auto found = std::ranges::find(factor.kept, loop, [](const RFactor::Kept& kept) { return kept.rvar.var; });
    return found == factor.kept.end() ? VarId{} : found->var.var;
}

bool mentions_any(Expr e, const std::function<bool(VarId)>& is_sought) {
    bool found = false;
    for_each_node(e, [&](Expr node) { found |= node->op == Op::Var && is_sought(node->var()); });
    return found;
}

class Factoring {
public:
    Factoring(const Subject& subject, const RFactor& factor)
        : subject_(subject), factor_(factor), pipeline_(subject.pipeline), ir_(*pipeline_.ir), before_(subject.stage()),
          origin_(pipeline_.directives[subject.directive].origin), scope_(ir_, origin_),
          reducer_(*prove_associative(before_).reducer), domain_(pipeline_, before_) {
        for (const LoopOrder::Loop& loop : before_.order.loops) {
            if (const VarId var = var_for(factor, loop.var)) {
                kept_.push_back({loop.var, domain_.ranges.at(loop.var)});
                new_args_.push_back(use(var));
            } else if (loop.exact) {
                lifted_.push_back({loop.var, domain_.ranges.at(loop.var)});
            }
        }
    }

    void run() {
        define_identity();
        define_partial_results();
        redefine_as_merge();
    }

private:
    Expr use(VarId var) const { return ir_.written(origin_, Op::Var, Type::index(), {}, var.index); }
    bool is_lifted(VarId var) const { return std::ranges::count(lifted_, var, &ReductionVar::var) > 0; }

    std::vector<Expr> pure_args() const {
        std::vector<Expr> args;
        for (const VarId arg : subject_.func().args) {
            args.push_back(use(arg));
        }
        return args;
    }

    std::vector<Expr> calls_of(FuncId func, const std::vector<Expr>& args) const {
        std::vector<Expr> calls;
        for (const Type type : subject_.func().types) {
            calls.push_back(
                ir_.written(origin_, Op::Call, type, args, call_payload(func, static_cast<int>(calls.size()))));
        }
        return calls;
    }

    void define_identity() {
        Stage stage{.func = factor_.intermediate, .origin = origin_, .args = pure_args()};
        stage.args.insert(stage.args.end(), new_args_.begin(), new_args_.end());
        for (const Type type : subject_.func().types) {
            stage.values.push_back(
                ir_.written(origin_, Op::Constant, type, {}, reducer_.identity(stage.values.size(), type).payload));
        }
        pipeline_.define(std::move(stage));
        Func& intermediate = pipeline_.funcs[factor_.intermediate];
        intermediate.made_by = subject_.directive;
        for (size_t d = 0; d < subject_.func().storage.size(); d++) {
            intermediate.storage[d].dimension = subject_.func().storage[d].dimension;
        }
    }

    void define_partial_results() {
        LoopDomain domain = domain_;
        Substitution as_vars;
        for (const RFactor::Kept& kept : factor_.kept) {
            as_vars[kept.rvar.var] = ir_.var(kept.var.var);
        }
        domain.replace(as_vars);

        Stage stage{.func = factor_.intermediate,
                    .origin = before_.origin,
                    .args = before_.args,
                    .values = before_.values,
                    .domain = lifted_,
                    .conditions = before_.conditions};
        ToIntermediate(before_.func, factor_.intermediate, domain.values, new_args_)(stage);
        stage.args.insert(stage.args.end(), new_args_.begin(), new_args_.end());
        // The guards come first, since the user's conditions may read memory.
        stage.conditions.insert(stage.conditions.begin(), domain.guards.begin(), domain.guards.end());

        Stage& partial = pipeline_.stages[pipeline_.define(std::move(stage))];
        partial.order = {before_.order.loops, domain.pure_steps};
        for (LoopOrder::Loop& loop : partial.order.loops) {
            if (const VarId var = var_for(factor_, loop.var)) {
                loop = {var};
            }
        }
        partial.atomic_by = before_.atomic_by;
        partial.races_allowed_by = before_.races_allowed_by;
        partial.prefetches = before_.prefetches;
        for (Stage::Prefetching& prefetch : partial.prefetches) {
            for (VarRef* loop : {&prefetch.ahead.at, &prefetch.ahead.from}) {
                loop->var = var_for(factor_, loop->var) ? var_for(factor_, loop->var) : loop->var;
            }
        }
    }

    void redefine_as_merge() {
        Stage& stage = subject_.stage();
        stage.args = pure_args();
        std::vector<Expr> partial_args = stage.args;
        for (const ReductionVar& rvar : kept_) {
            partial_args.push_back(use(rvar.var));
        }
        const std::vector<Expr> earlier = calls_of(stage.func, stage.args);
        const std::vector<Expr> later = calls_of(factor_.intermediate, partial_args);
        for (size_t i = 0; i < stage.values.size(); i++) {
            stage.values[i] = reducer_.merge(i, earlier, later);
        }
        stage.domain = kept_;
        stage.conditions = conditions_on_kept();
        stage.prefetches.clear();

        stage.order.steps = domain_.pure_steps;
        std::erase_if(stage.order.loops, [&](const LoopOrder::Loop& loop) { return is_lifted(loop.var); });
        for (LoopOrder::Loop& loop : stage.order.loops) {
            loop.ordered = loop.exact;
        }
        // Where the update scattered, as a histogram does, the merge visits every point.
        for (size_t d = 0; d < stage.args.size(); d++) {
            if (!is_bare(before_.args[d], stage.args[d]->var())) {
                stage.order.loops.push_back({stage.args[d]->var()});
            }
        }
    }

    /// Those that rule out whole partial results, which then need not be computed.
    std::vector<Expr> conditions_on_kept() const {
        std::vector<Expr> conditions = domain_.guards;
        for (const Expr condition : before_.conditions) {
            conditions.push_back(substitute(condition, domain_.values));
        }
        std::erase_if(conditions, [&](Expr e) {
            return e->reads_memory || mentions_any(e, [&](VarId var) { return is_lifted(var); });
        });
        return conditions;
    }

    const Subject& subject_;
    const RFactor& factor_;
    Pipeline& pipeline_;
    Ir& ir_;
    const Stage before_;
    const OriginId origin_;
    const OriginScope scope_;
    const Reducer reducer_;
    const LoopDomain domain_;
    /// Both innermost first.
    std::vector<ReductionVar> kept_;
    std::vector<ReductionVar> lifted_;
    std::vector<Expr> new_args_;
};

bool check_names(const Subject& subject, const RFactor& factor, const LoopDomain& domain) {
    std::vector<VarId> used = subject.func().args;
    for (const LoopOrder::Step& step : domain.pure_steps) {
        std::ranges::copy(loops_made(step), std::back_inserter(used));
    }
    std::vector<VarRef> named;
    for (const auto& [rvar, var] : factor.kept) {
        if (!require_loop(subject, rvar)) {
            return false;
        }
        const LoopOrder::Loop& loop = *subject.find(rvar);
        if (!loop.exact) {
            subject.diagnostics.error(subject.span_of(rvar),
                                      "rfactor of '{}' cannot keep '{}', which is not made from an RVar",
                                      subject.name(), subject.name(rvar));
            return false;
        }
        if (std::ranges::count(used, var.var) > 0 || var.var == subject.pipeline.outermost) {
            subject.diagnostics.error(subject.span_of(var),
                                      "rfactor of '{}' needs a new Var for '{}', but '{}' is in use", subject.name(),
                                      subject.name(rvar), subject.name(var));
            return false;
        }
        if (const Stage& stage = subject.stage(); (is_concurrent(loop.kind) || loop.kind == LoopKind::Vector) &&
                                                  !stage.atomic_by && !stage.races_allowed_by) {
            subject.diagnostics
                .error(subject.span_of(rvar),
                       "after this rfactor, all turns of '{}' in '{}' touch the same points, so running them at once "
                       "would be a race",
                       subject.name(rvar), subject.name())
                .note(subject.pipeline.span_of(loop.marked_by), "apply this to '{}' in the new Func instead",
                      subject.name(var));
            return false;
        }
        named.insert(named.end(), {rvar, var});
    }
    return require_each_once(subject, named, "rfactor");
}

/// That the merge can have a loop for each Var over which the update scattered.
bool check_scattered_vars(const Subject& subject, const LoopDomain& domain) {
    for (size_t d = 0; d < subject.func().args.size(); d++) {
        const VarId arg = subject.func().args[d];
        for (const LoopOrder::Step& step : domain.pure_steps) {
            if (!is_bare(subject.stage().args[d], arg) && std::ranges::count(loops_made(step), arg) > 0) {
                subject.diagnostics
                    .error(subject.span, "this rfactor gives '{}' a loop over '{}', but that name is in use",
                           subject.name(), subject.name({arg}))
                    .note(subject.pipeline.span_of(step.directive), "give this loop another name");
                return false;
            }
        }
    }
    return true;
}

/// Whether each partial result gets a term at every point that the merge reads, so that no identity is left in it.
bool fills_every_partial(const Subject& subject, const LoopDomain& domain) {
    const Stage& stage = subject.stage();
    const auto is_filled = [](const auto& loop) { return constant_low(loop.second.extent).value_or(0) > 0; };
    // After one split, even the last piece has a term. Further steps may cut pieces from what is past the end.
    const bool has_empty_pieces = !domain.guards.empty() && stage.order.steps.size() > domain.pure_steps.size() + 1;
    return !has_empty_pieces && stage.conditions.empty() && std::ranges::all_of(domain.ranges, is_filled) &&
           std::ranges::equal(stage.args, subject.func().args, is_bare);
}

/// Partial results are merged in the order of the kept loops. Only if those are outermost is that the terms' order.
bool check_order(const Subject& subject, const RFactor& factor, const Reducer& reducer, const LoopDomain& domain) {
    bool has_kept = false;
    bool is_interleaved = false;
    for (const LoopOrder::Loop& loop : subject.loops()) {
        is_interleaved |= loop.ordered && has_kept && !var_for(factor, loop.var);
        has_kept |= loop.ordered && var_for(factor, loop.var);
    }
    // Where the last of equal terms wins, so does the identity of an empty partial result, against an extreme value.
    const auto takes_last = [](const Reducer::Element& element) {
        return element.kind == Reducer::Element::Kind::Follower && !element.keeps_first;
    };
    return check_regrouping(
        subject, reducer,
        is_interleaved || (std::ranges::any_of(reducer.elements, takes_last) && !fills_every_partial(subject, domain)));
}

} // namespace

bool check(const Subject& subject, const RFactor& factor) {
    if (subject.stage().number == 0) {
        Diagnostic& error = subject.diagnostics.error(
            subject.span, "rfactor applies to an update, not to the pure definition of '{}'", subject.name());
        if (subject.func().stages.size() > 1 && !subject.stage().general) {
            error.fix({subject.span.file, subject.span.begin, subject.span.begin}, "update().");
        }
        return false;
    }
    const Associativity proof = prove_associative(subject.stage());
    if (!proof.reducer) {
        subject.diagnostics
            .error(subject.span, "'{}' cannot be factored, because it is not known to be associative", subject.name())
            .note(subject.pipeline.ir->span(proof.origin), "{}", proof.obstacle);
        return false;
    }
    const LoopDomain domain(subject.pipeline, subject.stage());
    if (domain.mixed_by) {
        subject.diagnostics
            .error(subject.span, "'{}' cannot be factored after a Var has been fused with an RVar", subject.name())
            .note(subject.pipeline.span_of(domain.mixed_by), "fuse them after the rfactor instead");
        return false;
    }
    return check_names(subject, factor, domain) && check_scattered_vars(subject, domain) &&
           check_order(subject, factor, *proof.reducer, domain);
}

void apply(const Subject& subject, const RFactor& factor) {
    Factoring(subject, factor).run();
}

std::string to_source(Spelling& spell, const RFactor& factor) {
    if (factor.kept.size() == 1) {
        return fmt::format("rfactor({}, {})", spell(factor.kept[0].rvar), spell(factor.kept[0].var));
    }
    std::string list;
    for (const RFactor::Kept& kept : factor.kept) {
        list += fmt::format("{}{{{}, {}}}", list.empty() ? "" : ", ", spell(kept.rvar), spell(kept.var));
    }
    return fmt::format("rfactor({{{}}})", list);
}

} // namespace lw::directives
