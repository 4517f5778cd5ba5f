#include "engine/lower/bodies/accesses.h"

#include "engine/ir/operators.h"
#include "engine/lower/bodies/conditions.h"

#include <algorithm>

namespace lw {
namespace {

bool is_access(Expr e) {
    return e->op == Op::Call || e->is_load();
}

IntervalFinder::Scope some_region(Ir& ir, const StageBody& body) {
    IntervalFinder::Scope region;
    for (const auto& [name, var] : body.vars) {
        region[var] = {ir.var(var), ir.var(ir.add(Variable{}))};
    }
    return region;
}

/// Whether it is held between two constants, whatever is read from memory.
bool is_clamped_outright(Expr e) {
    if (e->op == Op::Cast) {
        return is_clamped_outright(e->args[0]);
    }
    const auto is_limit = [](Expr limit, Op op) { return limit->op == op && as_int(limit->args[1]); };
    return (is_limit(e, Op::Max) && is_limit(e->args[0], Op::Min)) ||
           (is_limit(e, Op::Min) && is_limit(e->args[0], Op::Max));
}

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
        Box values;
        for (const StageId variant : variants_of(cx_.pipeline, func.stages.front())) {
            const StageBody& body = cx_.bodies.at(variant);
            IntervalFinder::Scope everywhere;
            for (const auto& [name, var] : body.vars) {
                everywhere[var] = {};
            }
            const auto write = std::ranges::find(body.writes, element, &StageBody::Write::element);
            include(values,
                    {write != body.writes.end() ? IntervalFinder(everywhere)((*this)(write->value)) : Interval{}});
        }
        return values.front();
    }

    const Lowering& cx_;
};

/// Applies a CallClamper to the coordinates of every access.
class CoordinateClamper : public ExprRewriter {
public:
    CoordinateClamper(const Lowering& cx, const StageBody& body) : calls_(cx), body_(body) {}

    /// An index into a table mostly has a clamp of its own, and more would cost time without narrowing it.
    Expr coordinate(Expr e) {
        const Expr plain = (*this)(e);
        const Expr clamped = calls_(plain);
        if (clamped == plain || !is_clamped_outright(plain)) {
            return clamped;
        }
        IntervalFinder ends(some_region(*e->ir, body_));
        return ends(plain) == ends(clamped) ? plain : clamped;
    }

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
    const StageBody& body_;
};

class BoundsChecker {
public:
    BoundsChecker(Lowering& cx, const StageBody& body) : cx_(cx), finder_(some_region(cx.ir, body)) {}

    void check(std::span<const Expr> coordinates, const std::string& name, OriginId origin) {
        Box box(coordinates.size());
        std::ranges::transform(coordinates, box.begin(), [&](Expr e) { return finder_(e); });
        check_bounded(cx_, box, name, origin);
    }

private:
    Lowering& cx_;
    IntervalFinder finder_;
};

} // namespace

void clamp_coordinates(const Lowering& cx, StageBody& body) {
    CoordinateClamper clamper(cx, body);
    std::vector<std::vector<Expr>> places;
    for (const StageBody::Write& write : body.writes) {
        std::vector<Expr>& args = places.emplace_back(write.args.size());
        std::ranges::transform(write.args, args.begin(), [&](Expr arg) { return clamper.coordinate(arg); });
    }
    for (Expr* field : expression_fields(body)) {
        *field = clamper(*field);
    }
    for (size_t i = 0; i < places.size(); i++) {
        body.writes[i].args = places[i];
    }
}

void record_reads(Lowering& cx, const Stage& stage, StageBody& body) {
    BoundsChecker checker(cx, body);
    for (const StageBody::Write& write : body.writes) {
        checker.check(write.args, cx.pipeline.funcs[stage.func].name, stage.origin);
    }
    std::vector<Expr> roots;
    std::ranges::transform(expression_fields(body), std::back_inserter(roots),
                           [](const Expr* field) { return *field; });
    for_each_node(roots, [&](Expr e) {
        if (e->is_load()) {
            checker.check(e->args, cx.ir.buffers[e->buffer()].name, e->origin);
        } else if (e->op == Op::Call) {
            checker.check(e->args, cx.pipeline.funcs[e->func()].name, e->origin);
            std::vector<std::vector<Interval>>& coordinates = body.reads[e->func()];
            coordinates.resize(e->args.size());
            for (size_t d = 0; d < e->args.size(); d++) {
                const Interval ends = ends_where(e->args[d], body.guards);
                if (std::ranges::count(coordinates[d], ends) == 0) {
                    coordinates[d].push_back(ends);
                }
            }
        }
    });
}

} // namespace lw
