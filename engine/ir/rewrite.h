#pragma once

#include "engine/ir/expr_map.h"
#include "engine/ir/ir.h"

#include <unordered_map>

namespace lw {

/// The same operation on other operands, folded, with the origin of the node that it replaces.
/// If some operands have become vectors, so does the result.
Expr rebuild(Expr e, std::span<const Expr> args);

/// Maps expressions from the leaves up, visiting each node once.
class ExprRewriter {
public:
    virtual ~ExprRewriter() = default;
    Expr operator()(Expr e);

protected:
    virtual Expr rewrite(Expr e) { return rewrite_operands(e); }
    /// Gives `e` itself if no operand changes.
    Expr rewrite_operands(Expr e);
    std::vector<Expr> rewrite_all(std::span<const Expr> list);

private:
    ExprMap<Expr> done_{first_buckets};
};

/// Replaces the chosen variables by their definitions, and so on inside those.
class Opener : public ExprRewriter {
public:
    explicit Opener(std::function<bool(VarId)> is_chosen) : is_chosen_(std::move(is_chosen)) {}

private:
    Expr rewrite(Expr e) override;

    std::function<bool(VarId)> is_chosen_;
};

using Substitution = std::unordered_map<VarId, Expr>;

/// Folds and shares all of `e`, so it also serves for what the user wrote. It does not look into definitions.
Expr substitute(Expr e, const Substitution& values);
inline Expr simplify(Expr e) {
    return substitute(e, {});
}

/// Calls `visit` once for each node under the roots, operands first. It does not look into definitions.
void for_each_node(std::span<const Expr> roots, const std::function<void(Expr)>& visit);
inline void for_each_node(Expr root, const std::function<void(Expr)>& visit) {
    for_each_node({&root, 1}, visit);
}

/// Calls `visit` for a statement and all inside it, outermost first.
void for_each_stmt(const Ir& ir, StmtId root, const std::function<void(StmtId)>& visit);

/// The site of a statement that is made from `stmt`.
Site site_after(const Ir& ir, StmtId stmt);

/// Adds `node` as the replacement of `stmt`, with `map` applied to the statements directly inside it. Unlike a
/// StmtRewriter it neither folds nor renames, so it must not change what a let or a loop binds.
StmtId map_children(Ir& ir, StmtId stmt, Stmt::Node node, const std::function<StmtId(StmtId)>& map);

/// Whether expressions change with one variable, directly or through the definitions of others.
class Dependence {
public:
    explicit Dependence(VarId var) : var_(var) {}
    bool operator()(Expr e);

private:
    VarId var_;
    ExprMap<bool> known_;
};

} // namespace lw
