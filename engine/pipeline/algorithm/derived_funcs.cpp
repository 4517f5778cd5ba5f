#include "engine/pipeline/algorithm/derived_funcs.h"

#include "engine/pipeline/algorithm/math.h"

#include <algorithm>

namespace lw {
namespace {

/// `nodes` are those under `root`, operands first. What is made anew keeps its origin.
Expr replace_vars(Algorithm& algorithm, Expr root, const std::vector<Expr>& nodes,
                  const std::unordered_map<VarId, VarId>& replacements) {
    std::unordered_map<Expr, Expr> copies;
    for (const Expr e : nodes) {
        std::vector<Expr> args;
        for (const Expr arg : e->args) {
            args.push_back(copies.at(arg));
        }
        if (e->op == Op::Var && replacements.contains(e->var())) {
            copies[e] = algorithm.use(e->origin, replacements.at(e->var()));
        } else {
            copies[e] =
                std::ranges::equal(args, e->args) ? e : algorithm.node(e->origin, e->op, e->type, args, e->payload);
        }
    }
    return copies.at(root);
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

Scalar identity_of(Op op, Type type) {
    if (op == Op::Min || op == Op::Max) {
        return op == Op::Min ? math::type_max(type) : math::type_min(type);
    }
    return Scalar::from_int(type, op == Op::Mul ? 1 : 0);
}

std::vector<Expr> implicit_vars(const Writer& w, size_t count) {
    std::vector<Expr> vars;
    vars.reserve(count);
    for (size_t d = 0; d < count; d++) {
        vars.push_back(w.algorithm().use(w.origin(), w.algorithm().implicit_var(static_cast<int>(d))));
    }
    return vars;
}

Expr likely(const Writer& w, Expr e) {
    return w.node(Op::Likely, e->type, {e});
}

/// The coordinate in `range` that `at` reads from, and whether `at` lies outside the range.
std::pair<Expr, Expr> folded_coordinate(const Writer& w, Boundary kind, Expr at, const Range& range) {
    const Expr min = w.cast(Type::index(), range.min);
    const Expr extent = w.cast(Type::index(), range.extent);
    const Expr max = w.binary(Op::Sub, w.binary(Op::Add, min, extent), 1);
    const Expr clamped = w.clamp(at, min, max);
    if (kind == Boundary::RepeatEdge) {
        return {clamped, {}};
    }
    const Expr before = w.binary(Op::Less, at, min);
    const Expr outside = w.binary(Op::Or, before, w.binary(Op::Less, max, at));
    if (kind == Boundary::ConstantExterior) {
        return {clamped, outside};
    }
    Expr offset = w.binary(Op::Sub, at, min);
    if (kind == Boundary::RepeatImage) {
        offset = w.binary(Op::Mod, offset, extent);
    } else {
        // One period runs up the image and down again, with or without repeating the samples at its ends.
        const bool repeats_ends = kind == Boundary::MirrorImage;
        const Expr period = w.binary(Op::Mul, repeats_ends ? extent : w.binary(Op::Sub, extent, 1), 2);
        offset = w.binary(Op::Mod, offset, period);
        const Expr turn = repeats_ends ? w.binary(Op::Sub, period, 1) : period;
        offset = w.binary(Op::Min, offset, w.binary(Op::Sub, turn, offset));
    }
    const Expr wrapped = w.clamp(w.binary(Op::Add, offset, min), min, max);
    return {w.select(outside, wrapped, likely(w, clamped)), outside};
}

/// A Func keeps its own Vars, so that a schedule can name them.
std::vector<Expr> vars_of(const Writer& w, BoundarySource source) {
    Algorithm& algorithm = w.algorithm();
    if (source.buffer) {
        return implicit_vars(w, algorithm.ir().buffers[source.buffer].dimensions.size());
    }
    const Func& func = algorithm.pipeline().funcs[source.func];
    if (func.stages.empty()) {
        throw Rejection(w.span(), "'{}' is given a boundary condition before it is defined", func.name);
    }
    std::vector<Expr> vars;
    vars.reserve(func.args.size());
    for (const VarId var : func.args) {
        vars.push_back(algorithm.use(w.origin(), var));
    }
    return vars;
}

} // namespace

Expr inline_reduction(const Writer& w, Op op, Expr value, DomainId domain, const std::string& name) {
    Algorithm& algorithm = w.algorithm();
    const std::vector<Expr> nodes = nodes_under({&value, 1});
    domain = domain ? domain : only_domain(w, nodes, name);

    // The RVars of other domains are free here, so inside the new Func they are Vars.
    std::unordered_map<VarId, VarId> replacements;
    std::vector<Expr> outside;
    std::vector<Expr> inside;
    for (const Expr e : nodes) {
        const auto is_same = [&](Expr other) { return other->var() == e->var(); };
        if (!is_free_var(e) || algorithm.domain_of(e->var()) == domain || std::ranges::any_of(outside, is_same)) {
            continue;
        }
        VarId var = e->var();
        if (algorithm.domain_of(var)) {
            var = replacements[e->var()] = algorithm.fresh_var(algorithm.ir()[var].name, VarRole::Pure, w.origin());
        }
        outside.push_back(e);
        inside.push_back(algorithm.use(w.origin(), var));
    }
    if (!replacements.empty()) {
        value = replace_vars(algorithm, value, nodes, replacements);
    }

    const FuncId func = algorithm.add_func(name, w.origin());
    algorithm.define(w.origin(), func, inside, w.constant(identity_of(op, value->type)));
    algorithm.define(w.origin(), func, inside, w.binary(op, algorithm.call(w.origin(), func, inside), value));
    return algorithm.call(w.origin(), func, outside);
}

FuncId wrap_buffer(const Writer& w, BufferId buffer) {
    Algorithm& algorithm = w.algorithm();
    const std::vector<Expr> vars = vars_of(w, {.buffer = buffer});
    const FuncId func = algorithm.add_func(algorithm.ir().buffers[buffer].name + "_im", w.origin());
    algorithm.define(w.origin(), func, vars, algorithm.load(w.origin(), buffer, vars));
    return func;
}

FuncId boundary_condition(const Writer& w, Boundary kind, std::string name, BoundarySource source,
                          std::span<const Range> region, Expr exterior) {
    Algorithm& algorithm = w.algorithm();
    const std::vector<Expr> vars = vars_of(w, source);
    if (region.size() > vars.size()) {
        throw Rejection(w.span(), "'{}' is given {} ranges for a source of {} dimensions", name, region.size(),
                        vars.size());
    }
    std::vector<Expr> coordinates = vars;
    std::vector<Expr> outside;
    for (size_t d = 0; d < region.size(); d++) {
        if (!region[d].min != !region[d].extent) {
            throw Rejection(w.span(), "range {} of '{}' needs both a min and an extent, or neither", d + 1, name);
        }
        if (region[d].min) {
            std::tie(coordinates[d], outside.emplace_back()) = folded_coordinate(w, kind, vars[d], region[d]);
        }
    }
    Expr value = source.buffer ? algorithm.load(w.origin(), source.buffer, coordinates)
                               : algorithm.call(w.origin(), source.func, coordinates);
    if (kind == Boundary::ConstantExterior) {
        // One select for each dimension, so that each loop can be partitioned by itself.
        for (const Expr condition : outside) {
            value = w.select(condition, exterior, likely(w, value));
        }
    }
    const FuncId func = algorithm.add_func(std::move(name), w.origin());
    algorithm.define(w.origin(), func, vars, value);
    return func;
}

} // namespace lw
