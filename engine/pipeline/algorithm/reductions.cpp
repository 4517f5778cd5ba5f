#include "engine/pipeline/algorithm/derived_funcs.h"
#include "engine/pipeline/algorithm/integers.h"
#include "engine/pipeline/algorithm/math.h"

#include <algorithm>

namespace lw {
namespace {

bool is_free_in(const Algorithm& algorithm, Expr e, DomainId domain) {
    return is_free_var(e) && !algorithm.is_random_mark(e) && algorithm.domain_of(e->var()) != domain;
}

DomainId only_domain(const Writer& w, const std::vector<Expr>& nodes, const std::string& name) {
    DomainId domain;
    for (const Expr e : nodes) {
        const DomainId own = e->op == Op::Var ? w.algorithm().domain_of(e->var()) : DomainId{};
        if (own && domain && own != domain) {
            throw Rejection(w.span(), "'{}' is given the variables of two RDoms", name)
                .note({}, "name the one to reduce over as the first argument");
        }
        domain = own ? own : domain;
    }
    if (!domain) {
        throw Rejection(w.span(), "'{}' has nothing to reduce over: its argument uses no RDom", name);
    }
    return domain;
}

/// The new Func has only the Vars of its value, so a condition can use no others.
void check_conditions(const Writer& w, DomainId domain, const std::vector<Expr>& vars, const std::string& name) {
    const Algorithm& algorithm = w.algorithm();
    for (const Expr e : nodes_under(algorithm.conditions(domain))) {
        const auto is_same = [&](Expr var) { return var->var() == e->var(); };
        if (is_free_in(algorithm, e, domain) && std::ranges::none_of(vars, is_same)) {
            throw Rejection(w.span(), "the RDom of '{}' has a condition on '{}', which the value does not use", name,
                            algorithm.ir()[e->var()].name)
                .note(algorithm.ir().span(e->origin), "write the reduction as an update of a Func over this Var");
        }
    }
}

/// The value of a reduction over no points.
Scalar identity_of(Reduction kind, Type type) {
    switch (kind) {
    case Reduction::Minimum:
    case Reduction::ArgMin:
        return Scalar::highest(type);
    case Reduction::Maximum:
    case Reduction::ArgMax:
        return Scalar::lowest(type);
    default:
        return Scalar::from_int(type, kind == Reduction::Product ? 1 : 0);
    }
}

/// `point` holds the coordinates that are asked for, if any are, and then the value there.
Tuple reduction_step(const Writer& w, Reduction kind, const Tuple& so_far, const Tuple& point) {
    const Expr old = so_far.back();
    const Expr value = point.back();
    switch (kind) {
    case Reduction::Sum:
        return {w.binary(Op::Add, old, value)};
    case Reduction::SaturatingSum:
        return {math::saturating(w, Op::Add, old, value)};
    case Reduction::Product:
        return {w.binary(Op::Mul, old, value)};
    case Reduction::Minimum:
        return {w.binary(Op::Min, old, value)};
    case Reduction::Maximum:
        return {w.binary(Op::Max, old, value)};
    case Reduction::ArgMin:
        return w.select(w.binary(Op::Less, value, old), point, so_far);
    default:
        return w.select(w.binary(Op::Less, old, value), point, so_far);
    }
}

} // namespace

Tuple inline_reduction(const Writer& w, Reduction kind, Expr value, DomainId domain, FuncId func) {
    Algorithm& algorithm = w.algorithm();
    const Func& f = algorithm.pipeline().funcs[func];
    if (!f.stages.empty()) {
        throw Rejection(w.span(), "'{}' is already defined, so it cannot hold this reduction", f.name)
            .note(algorithm.ir().span(algorithm.pipeline().stages[f.stages[0]].origin), "it is defined here");
    }
    const std::vector<Expr> nodes = nodes_under({&value, 1});
    domain = domain ? domain : only_domain(w, nodes, f.name);

    // The RVars of other domains are free here, so inside the new Func they are Vars.
    std::unordered_map<VarId, VarId> replacements;
    std::vector<Expr> outside;
    std::vector<Expr> inside;
    for (const Expr e : nodes) {
        const auto is_same = [&](Expr other) { return other->var() == e->var(); };
        if (!is_free_in(algorithm, e, domain) || std::ranges::any_of(outside, is_same)) {
            continue;
        }
        VarId var = e->var();
        if (algorithm.domain_of(var)) {
            var = replacements[e->var()] = algorithm.fresh_var(algorithm.ir()[var].name, VarRole::Pure, w.origin());
        }
        outside.push_back(e);
        inside.push_back(algorithm.use(w.origin(), var));
    }
    check_conditions(w, domain, outside, f.name);
    algorithm.replace_nodes({&value, 1}, [&](Expr e) {
        return e->op == Op::Var && replacements.contains(e->var()) ? algorithm.use(e->origin, replacements[e->var()])
                                                                   : e;
    });

    Tuple start;
    Tuple point;
    if (kind == Reduction::ArgMin || kind == Reduction::ArgMax) {
        for (const ReductionVar& r : algorithm.domain(domain)) {
            start.push_back(w.number(Type::index(), 0));
            point.push_back(algorithm.use(w.origin(), r.var));
        }
    }
    start.push_back(w.constant(identity_of(kind, value->type)));
    point.push_back(value);
    algorithm.define(w.origin(), func, inside, start);
    algorithm.define(w.origin(), func, inside,
                     reduction_step(w, kind, algorithm.call(w.origin(), func, inside), point));
    return algorithm.call(w.origin(), func, outside);
}

} // namespace lw
