#include "engine/ir/rewrite.h"

#include "engine/ir/linear.h"
#include "engine/ir/operands.h"
#include "engine/ir/operators.h"

#include <algorithm>

namespace lw {
namespace {

Expr rebuild_sum(Expr e, std::span<const Expr> args) {
    Linear indices;
    indices.constant = e->payload;
    Expr others;
    for (size_t i = 0; i < args.size(); i++) {
        if (is_index(args[i])) {
            indices.add(args[i], e->coefficients[i]);
        } else {
            const Expr term = args[i] * e->coefficients[i];
            others = others ? others + term : term;
        }
    }
    const Expr sum = indices.to_expr(*e->ir);
    return others ? others + sum : sum;
}

class Substituter : public ExprRewriter {
public:
    explicit Substituter(const Substitution& values) : values_(values) {}

private:
    Expr rewrite(Expr e) override {
        const auto found = e->op == Op::Var ? values_.find(e->var()) : values_.end();
        return found != values_.end() ? found->second : MappedOperands(e, *this).rebuilt();
    }

    const Substitution& values_;
};

void visit_once(Expr e, ExprSet& seen, const std::function<void(Expr)>& visit) {
    if (seen.insert(e).second) {
        for (const Expr arg : e->args) {
            visit_once(arg, seen, visit);
        }
        visit(e);
    }
}

} // namespace

Expr rebuild(Expr e, std::span<const Expr> args) {
    Ir& ir = *e->ir;
    const OriginScope scope(ir, e->origin);
    if (e->op == Op::Linear) {
        return rebuild_sum(e, args);
    }
    if (e->op == Op::Ramp || e->op == Op::Broadcast || e->op == Op::Reduce || args.empty()) {
        return ir.make(e->op, e->type, args, e->payload);
    }
    const auto lanes_of = [](Expr arg) { return arg->type.lanes; };
    const int lanes = std::max(e->type.lanes, lanes_of(std::ranges::max(args, {}, lanes_of)));
    const Type type = e->type.with_lanes(lanes);
    if (lanes == 1) {
        return ir.make(e->op, type, args, e->payload);
    }
    std::vector<Expr> fitted(args.begin(), args.end());
    if (!e->is_load()) {
        std::ranges::transform(fitted, fitted.begin(), [&](Expr arg) { return broadcast(arg, lanes); });
        return ir.make(e->op, type, fitted, e->payload);
    }
    // A coordinate that is the same in every lane stays a scalar.
    for (Expr& coordinate : std::span(fitted).first(e->coordinates().size())) {
        coordinate = coordinate->op == Op::Broadcast ? coordinate->args[0] : coordinate;
    }
    return e->op == Op::Load ? broadcast(load(ir, e->buffer(), fitted), lanes)
                             : ir.make(e->op, type, fitted, e->payload);
}

Expr ExprRewriter::operator()(Expr e) {
    if (const auto found = done_.find(e); found != done_.end()) {
        return found->second;
    }
    const OriginScope scope(*e->ir, e->origin);
    const Expr result = rewrite(e);
    done_.emplace(e, result);
    return result;
}

Expr ExprRewriter::rewrite_operands(Expr e) {
    return MappedOperands(e, *this).rebuilt_if_changed();
}

std::vector<Expr> ExprRewriter::rewrite_all(std::span<const Expr> list) {
    std::vector<Expr> results(list.size());
    std::ranges::transform(list, results.begin(), std::ref(*this));
    return results;
}

Expr Opener::rewrite(Expr e) {
    const bool opens = e->op == Op::Var && !e->reads_memory && is_chosen_(e->var());
    return opens ? (*this)((*e->ir)[e->var()].definition) : rewrite_operands(e);
}

Expr substitute(Expr e, const Substitution& values) {
    return Substituter(values)(e);
}

void for_each_node(std::span<const Expr> roots, const std::function<void(Expr)>& visit) {
    ExprSet seen(first_buckets);
    for (const Expr root : roots) {
        visit_once(root, seen, visit);
    }
}

void for_each_stmt(const Ir& ir, StmtId root, const std::function<void(StmtId)>& visit) {
    visit(root);
    for (const StmtId child : children(ir[root])) {
        for_each_stmt(ir, child, visit);
    }
}

Site site_after(const Ir& ir, StmtId stmt) {
    Site site = ir[stmt].site;
    site.replaces = stmt;
    return site;
}

StmtId map_children(Ir& ir, StmtId stmt, Stmt::Node node, const std::function<StmtId(StmtId)>& map) {
    const Site site = site_after(ir, stmt);
    for (StmtId* child : child_fields(node)) {
        *child = *child ? map(*child) : StmtId();
    }
    const auto* block = std::get_if<Block>(&node);
    return block ? ir.block(site, block->body) : ir.add(site, std::move(node));
}

bool Dependence::operator()(Expr e) {
    if (e->youngest <= var_) {
        return e->youngest == var_;
    }
    if (const auto found = known_.find(e); found != known_.end()) {
        return found->second;
    }
    const Expr definition = e->op == Op::Var ? (*e->ir)[e->var()].definition : Expr();
    const bool depends = definition ? (*this)(definition) : std::ranges::any_of(e->args, std::ref(*this));
    known_.emplace(e, depends);
    return depends;
}

} // namespace lw
