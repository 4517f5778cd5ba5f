#include "engine/pipeline/algorithm/derived_funcs.h"

namespace lw {
namespace {

std::vector<Expr> implicit_vars(const Writer& w, size_t count) {
    std::vector<Expr> vars;
    vars.reserve(count);
    for (size_t d = 0; d < count; d++) {
        vars.push_back(w.algorithm().use(w.origin(), w.algorithm().implicit_var(static_cast<int>(d))));
    }
    return vars;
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
    return {w.select(outside, wrapped, w.likely(clamped)), outside};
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

FuncId wrap_buffer(const Writer& w, BufferId buffer) {
    Algorithm& algorithm = w.algorithm();
    const std::vector<Expr> vars = vars_of(w, {.buffer = buffer});
    const FuncId func = algorithm.add_func(algorithm.ir().buffers[buffer].name + "_im", w.origin());
    algorithm.define(w.origin(), func, vars, {algorithm.load(w.origin(), buffer, vars)});
    algorithm.count_hidden_definitions(-1);
    return func;
}

FuncId boundary_condition(const Writer& w, Boundary kind, std::string name, BoundarySource source,
                          std::span<const Range> region, const Tuple& exterior) {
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
    Tuple values = source.buffer ? Tuple{algorithm.load(w.origin(), source.buffer, coordinates)}
                                 : algorithm.call(w.origin(), source.func, coordinates);
    if (kind == Boundary::ConstantExterior) {
        if (exterior.size() != values.size()) {
            throw Rejection(w.span(), "'{}' needs as many values as its source has, which is {}, but is given {}", name,
                            values.size(), exterior.size());
        }
        for (size_t i = 0; i < values.size(); i++) {
            if (exterior[i]->type != values[i]->type && !is_int_constant(exterior[i])) {
                throw algorithm.with_cast(Rejection(w.span(),
                                                    "the source of '{}' holds {}, but the value outside it is {}", name,
                                                    to_string(values[i]->type), to_string(exterior[i]->type)),
                                          exterior[i], w.origin(), values[i]->type);
            }
        }
        // One select for each dimension, so that each loop can be partitioned by itself.
        for (const Expr condition : outside) {
            for (size_t i = 0; i < values.size(); i++) {
                values[i] = w.select(condition, exterior[i], w.likely(values[i]));
            }
        }
    }
    algorithm.count_hidden_definitions((source.buffer ? 1 : 0) + (kind == Boundary::ConstantExterior ? 1 : 0));
    const FuncId func = algorithm.add_func(std::move(name), w.origin());
    algorithm.define(w.origin(), func, vars, values);
    return func;
}

} // namespace lw
