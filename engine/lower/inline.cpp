#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/passes.h"

#include <algorithm>

namespace lw {
namespace {

bool is_access(Expr e) {
    return e->op == Op::Call || e->is_load();
}

/// The value of each inlined call, by callee and coordinates. Without it, a chain of stencils would be exponential.
using InlinedCalls = std::unordered_map<Expr, Expr>;

class Inliner : public ExprRewriter {
public:
    Inliner(Lowering& cx, InlinedCalls& calls, Substitution vars) : cx_(cx), calls_(calls), vars_(std::move(vars)) {}

private:
    Expr rewrite(Expr e) override {
        if (const auto found = e->op == Op::Var ? vars_.find(e->var()) : vars_.end(); found != vars_.end()) {
            return found->second;
        }
        const Expr folded = rebuild(e, rewrite_all(e->args));
        return e->op == Op::Call && folded->op == Op::Call && cx_.is_inlined(e->func()) ? value_of(folded) : folded;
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
        const Expr value = Inliner(cx_, calls_, std::move(args))(definition);
        calls_.emplace(call, value);
        return value;
    }

    Lowering& cx_;
    InlinedCalls& calls_;
    Substitution vars_;
};

/// Clamps each call to the values that its Func can have. That tells bounds inference what the definition says, and
/// keeps the result in range at points that a rounded-up loop reads but nothing has computed.
class CallClamper : public ExprRewriter {
public:
    explicit CallClamper(const Lowering& cx) : cx_(cx) {}

private:
    Expr rewrite(Expr e) override {
        if (!e->reads_memory || !is_access(e)) {
            return e->reads_memory ? rewrite_operands(e) : e;
        }
        const Interval values = e->op == Op::Call ? values_of(e->func(), e->element()) : Interval{};
        const Expr capped = values.max ? min(e, values.max) : e;
        return values.min ? max(capped, values.min) : capped;
    }

    Interval values_of(FuncId id, int element) {
        const Func& func = cx_.pipeline.funcs[id];
        if (func.stages.size() > 1) {
            return {};
        }
        const StageBody& body = cx_.bodies.at(func.stages.front());
        IntervalFinder::Scope everywhere;
        for (const auto& [name, var] : body.vars) {
            everywhere[var] = {};
        }
        return IntervalFinder(std::move(everywhere))((*this)(body.values[element]));
    }

    const Lowering& cx_;
};

/// Applies a CallClamper to the coordinates of every access.
class CoordinateClamper : public ExprRewriter {
public:
    explicit CoordinateClamper(const Lowering& cx) : calls_(cx) {}

    Expr coordinate(Expr e) { return calls_((*this)(e)); }

private:
    Expr rewrite(Expr e) override {
        if (!is_access(e)) {
            return e->reads_memory ? rewrite_operands(e) : e;
        }
        std::vector<Expr> args(e->args.size());
        std::ranges::transform(e->args, args.begin(), [this](Expr arg) { return coordinate(arg); });
        return std::ranges::equal(args, e->args) ? e : rebuild(e, args);
    }

    CallClamper calls_;
};

/// Reports coordinates that have no bounds even when the stage's own Vars have.
class BoundsChecker {
public:
    BoundsChecker(Lowering& cx, const StageBody& body) : cx_(cx), finder_(some_region(cx.ir, body)) {}

    void check(std::span<const Expr> coordinates, const std::string& name, OriginId origin) {
        Box box(coordinates.size());
        std::ranges::transform(coordinates, box.begin(), [&](Expr e) { return finder_(e); });
        require_bounded(cx_, box, name, origin);
    }

private:
    static IntervalFinder::Scope some_region(Ir& ir, const StageBody& body) {
        IntervalFinder::Scope region;
        for (const auto& [name, var] : body.vars) {
            region[var] = {ir.var(var), ir.var(ir.add(Variable{}))};
        }
        return region;
    }

    Lowering& cx_;
    IntervalFinder finder_;
};

void record_reads(Lowering& cx, const Stage& stage, StageBody& body) {
    BoundsChecker checker(cx, body);
    checker.check(body.args, cx.pipeline.funcs[stage.func].name, stage.origin);
    std::vector<Expr> roots = body.args;
    roots.insert(roots.end(), body.values.begin(), body.values.end());
    for_each_node(roots, [&](Expr e) {
        if (e->is_load()) {
            checker.check(e->args, cx.ir.buffers[e->buffer()].name, e->origin);
        } else if (e->op == Op::Call) {
            checker.check(e->args, cx.pipeline.funcs[e->func()].name, e->origin);
            std::vector<std::vector<Expr>>& coordinates = body.reads[e->func()];
            coordinates.resize(e->args.size());
            for (size_t d = 0; d < e->args.size(); d++) {
                if (std::ranges::count(coordinates[d], e->args[d]) == 0) {
                    coordinates[d].push_back(e->args[d]);
                }
            }
        }
    });
}

/// Variables of its own keep a stage's nodes, and so their origins, apart from those of every other stage.
Substitution own_variables(Lowering& cx, const Stage& stage, StageBody& body) {
    std::vector<VarId> names;
    std::ranges::transform(stage.domain, std::back_inserter(names), &ReductionVar::var);
    for (size_t d = 0; d < stage.args.size(); d++) {
        const VarId name = cx.pipeline.funcs[stage.func].args[d];
        if (stage.args[d]->op == Op::Var && stage.args[d]->var() == name) {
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

StageBody body_of(Lowering& cx, const Stage& stage, CoordinateClamper& clamper) {
    const OriginScope scope(cx.ir, stage.origin);
    StageBody body;
    InlinedCalls calls;
    Inliner inliner(cx, calls, own_variables(cx, stage, body));
    for (const Expr arg : stage.args) {
        body.args.push_back(clamper.coordinate(inliner(arg)));
    }
    for (const Expr value : stage.values) {
        body.values.push_back(clamper(inliner(value)));
    }
    record_reads(cx, stage, body);
    return body;
}

} // namespace

StmtId inline_funcs(Lowering& cx, StmtId program) {
    CoordinateClamper clamper(cx);
    for (const FuncId func : cx.result.order) {
        if (cx.is_inlined(func)) {
            continue;
        }
        for (const StageId stage : cx.pipeline.funcs[func].stages) {
            cx.bodies.emplace(stage, body_of(cx, cx.pipeline.stages[stage], clamper));
        }
    }
    return program;
}

} // namespace lw
