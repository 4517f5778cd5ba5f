#include "engine/ir/stmt_rewriter.h"

#include "engine/ir/linear.h"
#include "engine/ir/operands.h"
#include "engine/ir/operators.h"

#include <algorithm>

namespace lw {

StmtId StmtRewriter::operator()(StmtId stmt) {
    if (!stmt) {
        return {};
    }
    // Stages share few expressions, and a table that held those of all would not stay in the cache.
    if (constexpr size_t most_remembered = 200; done_.size() > most_remembered && ir_[stmt].as<Produce>()) {
        forget();
    }
    const OriginScope scope(ir_, ir_[stmt].site.origin);
    return rewrite(stmt);
}

Expr StmtRewriter::operator()(Expr e) {
    if (!e) {
        return {};
    }
    if (const auto found = done_.find(e); found != done_.end()) {
        return found->second;
    }
    const OriginScope scope(ir_, e->origin);
    const Expr result = rewrite(e);
    done_.emplace(e, result);
    return result;
}

void StmtRewriter::bind(VarId var, Expr value) {
    const auto remembered = done_.find(ir_.var(var));
    if (remembered != done_.end() && remembered->second != value) {
        forget();
    }
    values_[var] = value;
}

Expr StmtRewriter::copy(Expr e) {
    if (e->op == Op::Var) {
        const auto found = values_.find(e->var());
        return found != values_.end() ? found->second : e;
    }
    return MappedOperands(e, *this).rebuilt_if_changed();
}

std::vector<Expr> StmtRewriter::rewrite_all(std::span<const Expr> list) {
    std::vector<Expr> results(list.size());
    std::ranges::transform(list, results.begin(), [this](Expr e) { return (*this)(e); });
    return results;
}

StmtId StmtRewriter::copy(StmtId stmt) {
    StmtRewriter& self = *this;
    const Stmt& old = ir_[stmt];
    if (const auto* block = old.as<Block>()) {
        std::vector<StmtId> body(block->body.size());
        std::ranges::transform(block->body, body.begin(), [&](StmtId inner) { return self(inner); });
        const bool acts = std::ranges::any_of(body, [&](StmtId inner) { return inner && !ir_[inner].as<Let>(); });
        return acts ? ir_.block(after(stmt), body) : StmtId();
    }
    if (const auto* let = old.as<Let>()) {
        return copy_let(stmt, self(let->value));
    }
    if (const auto* loop = old.as<For>()) {
        return copy_loop(stmt, {loop->var, self(loop->min), self(loop->extent), loop->kind, {}, loop->part});
    }
    if (old.as<If>()) {
        return copy_if(stmt);
    }
    Stmt::Node node = old.node;
    for (Expr* operand : operand_fields(node)) {
        *operand = self(*operand);
    }
    if (const auto* check = std::get_if<Check>(&node); check && as_int(check->condition) == 1) {
        return {};
    }
    const std::vector<StmtId*> bodies = child_fields(node);
    for (StmtId* body : bodies) {
        *body = self(*body);
    }
    if (const auto* fork = std::get_if<Fork>(&node); fork && !(fork->producer && fork->consumer)) {
        return fork->producer ? fork->producer : fork->consumer;
    }
    return bodies.empty() || *bodies.front() ? ir_.add(after(stmt), std::move(node)) : StmtId();
}

Site StmtRewriter::after(StmtId stmt) const {
    return site_after(ir_, stmt);
}

StmtId StmtRewriter::copy_let(StmtId stmt, Expr value) {
    const VarId old = ir_[stmt].as<Let>()->var;
    if (value->op == Op::Constant || value->op == Op::Var) {
        bind(old, value);
        return {};
    }
    const VarId var = renew(old, value);
    bind(old, ir_.var(var));
    return ir_.add(after(stmt), Let{var, value});
}

StmtId StmtRewriter::copy_loop(StmtId stmt, For header) {
    const For& old = *ir_[stmt].as<For>();
    const auto extent = as_int(expand_sums(header.extent));
    if (extent && *extent <= 0) {
        return {};
    }
    // A part of a partitioned loop stays a loop, because its label tells the reader what it is. A GPU loop
    // stays because it says where its body runs.
    if (extent == 1 && header.part == LoopPart::Whole && !is_gpu(header.kind)) {
        bind(old.var, header.min);
        return (*this)(old.body);
    }
    if (extent) {
        header.extent = ir_.index(*extent);
    }
    header.var = renew(old.var, {}, to_interval({header.min, header.extent}));
    bind(old.var, extent == 1 ? header.min : ir_.var(header.var));
    header.body = (*this)(old.body);
    return header.body ? ir_.add(after(stmt), header) : StmtId();
}

StmtId StmtRewriter::copy_if(StmtId stmt) {
    const If& old = *ir_[stmt].as<If>();
    const Expr condition = (*this)(old.condition);
    if (const auto known = as_int(condition)) {
        const StmtId taken = (*this)(*known != 0 ? old.then : old.otherwise);
        return choose(stmt, condition, *known != 0 ? taken : StmtId(), *known != 0 ? StmtId() : taken);
    }
    const StmtId then = (*this)(old.then);
    return choose(stmt, condition, then, (*this)(old.otherwise));
}

StmtId StmtRewriter::choose(StmtId stmt, Expr condition, StmtId then, StmtId otherwise) {
    // A guard with a witness stays for as long as it can fail, even with nothing behind it.
    if (const If& old = *ir_[stmt].as<If>(); !old.witness.empty() && !otherwise && as_int(condition) != 1) {
        const StmtId body = then && as_int(condition) != 0 ? then : ir_.block(after(stmt), {});
        return ir_.add(after(stmt), If{condition, body, {}, old.masking, rewrite_all(old.witness)});
    }
    if (const auto known = as_int(condition)) {
        return *known != 0 ? then : otherwise;
    }
    if (then) {
        return ir_.add(after(stmt), If{condition, then, otherwise, ir_[stmt].as<If>()->masking});
    }
    return otherwise ? ir_.add(after(stmt), If{negation(condition), otherwise}) : StmtId();
}

VarId StmtRewriter::renew(VarId old, Expr definition, Interval range) {
    if (ir_[old].definition == definition && ir_[old].range == range) {
        return old;
    }
    Variable variable = ir_[old];
    variable.type = definition ? definition->type : variable.type;
    variable.definition = definition;
    variable.range = range;
    return ir_.add(std::move(variable));
}

} // namespace lw
