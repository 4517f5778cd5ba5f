// Pure and update definitions, and what Halide requires of each.

#include "engine/pipeline/algorithm/writer.h"

#include <algorithm>

namespace lw {
namespace {

constexpr size_t most_func_dimensions = 16;

bool is_var(Expr e, VarId var) {
    return e->op == Op::Var && e->var() == var;
}

} // namespace

void Algorithm::expand_left_side(FuncId func, std::vector<Expr>& args, Expr value) {
    if (std::ranges::none_of(args, [&](Expr e) { return e->op == Op::Var && ir()[e->var()].name == "_"; })) {
        return;
    }
    const Func& f = pipeline_.funcs[func];
    int count = static_cast<int>(f.args.size() + 1 - args.size());
    if (f.stages.empty()) {
        const std::vector<Expr> nodes = nodes_under({&value, 1});
        count = 0;
        for (int i = 0; i < static_cast<int>(most_func_dimensions); i++) {
            const auto found = vars_.find(fmt::format("_{}", i));
            if (found != vars_.end() && std::ranges::any_of(nodes, [&](Expr e) { return is_var(e, found->second); })) {
                count = i + 1;
            }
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
            .note(span(e), "it is used here");
    }
    const Signature& declared = signatures_[stage.func.index];
    if (declared.dimensions && *declared.dimensions != static_cast<int>(vars.size())) {
        throw Rejection(whole, "'{}' is declared with {} dimensions, but defined with {}", name, *declared.dimensions,
                        vars.size());
    }
    if (declared.type && *declared.type != stage.values[0]->type) {
        throw Rejection(whole, "'{}' is declared to hold {}, but this value is {}", name, to_string(*declared.type),
                        to_string(stage.values[0]->type))
            .note({}, fmt::format("convert it with cast<{}>(...)", cpp_name(*declared.type)));
    }
}

/// A stage may be computed in any order along its Vars, so along those it may read only the point that it writes.
void Algorithm::check_recursive_call(const Stage& stage, Expr call) const {
    const Func& f = pipeline_.funcs[stage.func];
    for (size_t i = 0; i < f.args.size(); i++) {
        if (is_var(stage.args[i], f.args[i]) && !is_var(call->args[i], f.args[i])) {
            throw Rejection(span(call),
                            "an update of '{0}' over the Var '{1}' must read '{0}' with a bare '{1}' as "
                            "index {2}",
                            f.name, ir()[f.args[i]].name, i + 1)
                .note({}, "to read other points along that dimension, scan it with an RDom");
        }
    }
}

void Algorithm::check_update(Stage& stage, const std::vector<Expr>& nodes) const {
    const Func& f = pipeline_.funcs[stage.func];
    const Span whole = ir().span(stage.origin);
    if (const auto used = first_use_.find(stage.func); used != first_use_.end()) {
        throw Rejection(whole, "'{}' cannot be updated, because another Func's definition already uses it", f.name)
            .note(used->second, "it is used here");
    }
    if (stage.values[0]->type != f.types[0]) {
        throw Rejection(whole, "this update of '{}' is {}, but its first definition is {}", f.name,
                        to_string(stage.values[0]->type), to_string(f.types[0]))
            .note(ir().span(pipeline_.stages[f.stages[0]].origin), "cast one of them, so that both have one type");
    }
    DomainId domain;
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
            if (place == f.args.size() || !is_var(stage.args[place], e->var())) {
                throw Rejection(whole,
                                "this update of '{}' uses '{}', which must then stand bare on its left side, "
                                "in the place that it has in the first definition",
                                f.name, var.name)
                    .note(span(e), "it is used here");
            }
        } else if (const DomainId own = domain_of(e->var()); domain && own != domain) {
            throw Rejection(whole, "this update of '{}' uses two RDoms, with '{}' and '{}'", f.name,
                            ir()[domains_[domain][0].var].name, var.name)
                .note({}, "make one RDom with the dimensions of both");
        } else {
            domain = own;
        }
    }
    if (domain) {
        stage.domain = domains_[domain];
    }
}

StageId Algorithm::define(OriginId origin, FuncId func, std::vector<Expr> args, Expr value) {
    const Func& f = pipeline_.funcs[func];
    expand_left_side(func, args, value);
    if (!f.stages.empty()) {
        args = coordinates(origin, f.name, static_cast<int>(f.args.size()), std::move(args));
    }
    Stage stage{.func = func, .origin = origin, .args = args, .values = {value}};
    args.push_back(value);
    const std::vector<Expr> nodes = nodes_under(args);
    if (f.stages.empty()) {
        check_pure(stage, nodes);
    } else {
        check_update(stage, nodes);
    }
    for (const Expr e : nodes) {
        if (e->op == Op::Call && e->func() != func) {
            first_use_.try_emplace(e->func(), span(e));
        }
    }
    return pipeline_.define(std::move(stage));
}

StageId Algorithm::accumulate(OriginId origin, FuncId func, std::vector<Expr> args, Op op, Expr value) {
    const Writer writer(*this, origin);
    expand_left_side(func, args, value);
    if (pipeline_.funcs[func].stages.empty()) {
        std::vector<Expr> everywhere;
        for (const Expr arg : args) {
            const bool is_pure = arg->op == Op::Var && ir()[arg->var()].role == VarRole::Pure;
            const std::string name = fmt::format("v{}", everywhere.size());
            everywhere.push_back(is_pure ? arg : use(origin, fresh_var(name, VarRole::Pure, origin)));
        }
        const Type type = signatures_[func.index].type.value_or(value->type);
        define(origin, func, everywhere, writer.number(type, op == Op::Mul || op == Op::Div ? 1 : 0));
    }
    const Expr updated = writer.binary(op, call(origin, func, args), value);
    return define(origin, func, std::move(args), updated);
}

} // namespace lw
