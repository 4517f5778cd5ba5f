// Pure and update definitions, and what Halide requires of each.

#include "engine/pipeline/algorithm/writer.h"

#include <algorithm>

namespace lw {
namespace {

constexpr size_t most_func_dimensions = 16;

/// What a message calls one of a definition's values.
std::string which_value(const Stage& stage, size_t index) {
    return stage.values.size() == 1 ? "" : fmt::format("value [{}] of ", index);
}

std::string count_of_values(size_t count) {
    return count == 1 ? "one value" : fmt::format("{} values", count);
}

/// Each store of a definition takes one alternative from every `scatter` and `gather` in it.
void check_alternatives(const Ir& ir, const Stage& stage, const std::vector<Expr>& nodes, bool is_update) {
    Expr first;
    for (const Expr e : nodes) {
        if (e->op != Op::Several) {
            continue;
        }
        if (!is_update) {
            throw Rejection(ir.span(e->origin), "'scatter' and 'gather' can stand only in an update")
                .note(ir.span(stage.origin), "this is the Func's first definition");
        }
        first = first ? first : e;
        if (e->args.size() != first->args.size()) {
            throw Rejection(ir.span(e->origin), "this has {} alternatives, but another in the same update has {}",
                            e->args.size(), first->args.size())
                .note(ir.span(first->origin), "each 'scatter' and 'gather' of an update must have as many as this");
        }
    }
}

} // namespace

void Algorithm::expand_left_side(FuncId func, std::vector<Expr>& args, const Tuple& values) {
    if (std::ranges::none_of(args, [&](Expr e) { return e->op == Op::Var && ir()[e->var()].name == "_"; })) {
        return;
    }
    const Func& f = pipeline_.funcs[func];
    int count = static_cast<int>(f.args.size() + 1 - args.size());
    if (f.stages.empty()) {
        count = 0;
        for (const Expr e : nodes_under(values)) {
            const int index = is_free_var(e) ? implicit_index(ir()[e->var()].name) : -1;
            count = std::max(count, std::min<int>(index, most_func_dimensions) + 1);
        }
    }
    expand_placeholder(args, count);
}

void Algorithm::check_pure(const Stage& stage, const std::vector<Expr>& nodes) const {
    const std::string& name = pipeline_.funcs[stage.func].name;
    const Span whole = ir().span(stage.origin);
    if (stage.args.size() > most_func_dimensions) {
        throw Rejection(whole, "'{}' has more than {} dimensions", name, most_func_dimensions);
    }
    std::vector<VarId> vars;
    for (const Expr arg : stage.args) {
        if (arg->op != Op::Var || ir()[arg->var()].role != VarRole::Pure) {
            throw Rejection(span(arg), "index {} in the first definition of '{}' must be a plain Var", vars.size() + 1,
                            name)
                .note({}, "define it everywhere first, then update single points");
        }
        if (std::ranges::count(vars, arg->var()) != 0) {
            throw Rejection(span(arg), "'{}' stands twice on the left side of '{}'", ir()[arg->var()].name, name);
        }
        vars.push_back(arg->var());
    }
    for (const Expr e : nodes) {
        if (!is_free_var(e) || std::ranges::count(vars, e->var()) != 0) {
            continue;
        }
        const Variable& var = ir()[e->var()];
        if (var.role == VarRole::Reduction) {
            throw Rejection(whole, "the first definition of '{}' cannot use the reduction variable '{}'", name,
                            var.name)
                .note(span(e), "use it in an update, or inside sum(...)");
        }
        throw Rejection(whole, "the definition of '{}' uses '{}', which its left side lacks", name, var.name)
            .note(span(e),
                  implicit_index(var.name) < 0 ? "it is used here" : "it comes from here; add '_' to the left side");
    }
}

void Algorithm::check_declared(const Stage& stage) const {
    const std::string& name = pipeline_.funcs[stage.func].name;
    const Span whole = ir().span(stage.origin);
    const Signature& declared = signatures_[stage.func.index];
    if (declared.dimensions && *declared.dimensions != std::ssize(stage.args)) {
        throw Rejection(whole, "'{}' is declared with {} dimensions, but defined with {}", name, *declared.dimensions,
                        stage.args.size());
    }
    if (!declared.types.empty() && declared.types.size() != stage.values.size()) {
        throw Rejection(whole, "'{}' is declared to hold {}, but is defined with {}", name,
                        count_of_values(declared.types.size()), count_of_values(stage.values.size()));
    }
    for (size_t i = 0; i < declared.types.size(); i++) {
        if (declared.types[i] != stage.values[i]->type) {
            throw with_cast(Rejection(whole, "{}'{}' is declared to hold {}, but this value is {}",
                                      which_value(stage, i), name, to_string(declared.types[i]),
                                      to_string(stage.values[i]->type)),
                            stage.values[i], stage.origin, declared.types[i]);
        }
    }
}

void Algorithm::check_types(const Stage& update) const {
    const Func& f = pipeline_.funcs[update.func];
    const Stage& first = pipeline_.stages[f.stages[0]];
    for (size_t i = 0; i < f.types.size(); i++) {
        const Expr value = update.values[i];
        if (value->type == f.types[i]) {
            continue;
        }
        Rejection rejection(ir().span(update.origin), "{}this update of '{}' is {}, but its first definition is {}",
                            which_value(update, i), f.name, to_string(value->type), to_string(f.types[i]));
        rejection.diagnostic.note(ir().span(first.origin), "cast one of them, so that both have one type");
        // Most often a bare `0` has started a sum of another type.
        if (f.stages.size() == 1 && is_int_constant(first.values[i]) && value->op != Op::Constant) {
            throw with_cast(std::move(rejection), first.values[i], first.origin, value->type);
        }
        throw with_cast(std::move(rejection), value, update.origin, f.types[i]);
    }
}

/// A stage may be computed in any order along its Vars, so along those it may read only the point that it writes.
void Algorithm::check_recursive_call(const Stage& stage, Expr call) const {
    const Func& f = pipeline_.funcs[stage.func];
    for (size_t i = 0; i < f.args.size(); i++) {
        if (is_bare(stage.args[i], f.args[i]) && !is_bare(call->args[i], f.args[i])) {
            throw Rejection(span(call),
                            "an update of '{0}' over the Var '{1}' must read '{0}' with a bare '{1}' as "
                            "index {2}",
                            f.name, ir()[f.args[i]].name, i + 1)
                .note({}, "to read other points along that dimension, scan it with an RDom");
        }
    }
}

/// An update runs over all of the first RDom that it uses, under that RDom's conditions.
void Algorithm::take_domain(Stage& stage) {
    const std::vector<Expr> nodes = nodes_under(expressions_of(stage));
    const auto found = std::ranges::find_if(nodes, [&](Expr e) { return e->op == Op::Var && domain_of(e->var()); });
    if (found != nodes.end()) {
        Domain& domain = domains_[domain_of((*found)->var())];
        domain.first_use = domain.first_use ? domain.first_use : stage.origin;
        stage.domain = domain.vars;
        stage.conditions = domain.conditions;
    }
}

void Algorithm::check_update(const Stage& stage, const std::vector<Expr>& nodes) const {
    const Func& f = pipeline_.funcs[stage.func];
    const Span whole = ir().span(stage.origin);
    if (const auto used = first_use_.find(stage.func); used != first_use_.end()) {
        throw Rejection(whole, "'{}' cannot be updated, because another Func's definition already uses it", f.name)
            .note(used->second, "it is used here");
    }
    check_types(stage);
    for (const Expr e : nodes) {
        if (e->op == Op::Call && e->func() == stage.func) {
            check_recursive_call(stage, e);
        }
        if (!is_free_var(e)) {
            continue;
        }
        const Variable& var = ir()[e->var()];
        if (var.role == VarRole::Pure) {
            const size_t place = std::ranges::find(f.args, e->var()) - f.args.begin();
            if (place == f.args.size() || !is_bare(stage.args[place], e->var())) {
                throw Rejection(whole,
                                "this update of '{}' uses '{}', which must then stand bare on its left side, "
                                "in the place that it has in the first definition",
                                f.name, var.name)
                    .note(span(e), "it is used here");
            }
        } else if (domain_of(e->var()) != domain_of(stage.domain[0].var)) {
            throw Rejection(whole, "this update of '{}' uses two RDoms, with '{}' and '{}'", f.name,
                            ir()[stage.domain[0].var].name, var.name)
                .note(span(e), "make one RDom with the dimensions of both");
        }
    }
}

void Algorithm::check_size(OriginId origin, FuncId func, const Tuple& values) const {
    const Func& f = pipeline_.funcs[func];
    if (values.size() != f.types.size()) {
        throw Rejection(ir().span(origin), "this update of '{}' has {}, but its first definition has {}", f.name,
                        count_of_values(values.size()), count_of_values(f.types.size()))
            .note(ir().span(pipeline_.stages[f.stages[0]].origin),
                  f.types.size() == 1 ? "it is defined here"
                                      : fmt::format("to update one value alone, write {}(...)[0] = ...", f.name));
    }
}

StageId Algorithm::define(OriginId origin, FuncId func, std::vector<Expr> args, Tuple values) {
    const Func& f = pipeline_.funcs[func];
    const bool is_update = !f.stages.empty();
    expand_left_side(func, args, values);
    if (is_update) {
        check_size(origin, func, values);
        args = coordinates(origin, f.name, static_cast<int>(f.args.size()), std::move(args));
    }
    Stage stage{.func = func, .origin = origin, .args = std::move(args), .values = std::move(values)};
    if (is_update) {
        take_domain(stage);
    }
    if (random_mark_) {
        finish_random_bits(stage);
    }
    const std::vector<Expr> nodes = nodes_under(expressions_of(stage));
    if (is_update) {
        check_update(stage, nodes);
    } else {
        check_pure(stage, nodes);
        check_declared(stage);
    }
    check_alternatives(ir(), stage, nodes, is_update);
    for (const Expr e : nodes) {
        if (e->op == Op::Call && e->func() != func) {
            first_use_.try_emplace(e->func(), span(e));
        }
    }
    return pipeline_.define(std::move(stage));
}

StageId Algorithm::accumulate(OriginId origin, FuncId func, std::vector<Expr> args, Op op, Tuple values) {
    const Writer writer(*this, origin);
    expand_left_side(func, args, values);
    if (pipeline_.funcs[func].stages.empty()) {
        std::vector<Expr> everywhere;
        for (const Expr arg : args) {
            const bool is_pure = arg->op == Op::Var && ir()[arg->var()].role == VarRole::Pure;
            const std::string name = fmt::format("v{}", everywhere.size());
            everywhere.push_back(is_pure ? arg : use(origin, fresh_var(name, VarRole::Pure, origin)));
        }
        const std::vector<Type>& declared = signatures_[func.index].types;
        Tuple identities(values.size());
        for (size_t i = 0; i < values.size(); i++) {
            const Type type = i < declared.size() ? declared[i] : values[i]->type;
            identities[i] = writer.number(type, op == Op::Mul || op == Op::Div ? 1 : 0);
        }
        define(origin, func, everywhere, identities);
    }
    check_size(origin, func, values);
    const Tuple old = call(origin, func, args);
    for (size_t i = 0; i < values.size(); i++) {
        values[i] = writer.binary(op, old[i], values[i]);
    }
    return define(origin, func, std::move(args), std::move(values));
}

} // namespace lw
