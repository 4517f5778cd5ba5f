#pragma once

#include "engine/ir/rewrite.h"

namespace lw {

/// Copies a statement, folding as it goes. A let or loop whose value or range changes gets a new variable, which keeps
/// variables single-assignment. A subclass changes what it must and inherits the rest.
class StmtRewriter {
public:
    explicit StmtRewriter(Ir& ir) : ir_(ir) {}
    virtual ~StmtRewriter() = default;

    /// Gives no statement if nothing is left to do.
    StmtId operator()(StmtId stmt);
    /// The same, but always a Block.
    StmtId program(StmtId root) { return ir_.block(after(root), {(*this)(root)}); }
    Expr operator()(Expr e);
    /// From here on, until `var` is bound again, it reads as `value`.
    void bind(VarId var, Expr value);

protected:
    virtual StmtId rewrite(StmtId stmt) { return copy(stmt); }
    virtual Expr rewrite(Expr e) { return copy(e); }
    StmtId copy(StmtId stmt);
    Expr copy(Expr e);
    std::vector<Expr> rewrite_all(std::span<const Expr> list);

    /// The site of a statement that is made from `stmt`.
    Site after(StmtId stmt) const;
    /// Binds the variable of the Let `stmt` to an already rewritten value.
    StmtId copy_let(StmtId stmt, Expr value);
    /// Copies the body of the For `stmt` under `header`, whose range is already rewritten.
    StmtId copy_loop(StmtId stmt, For header);
    /// Takes the place of the If `stmt`, given its already rewritten parts. Either branch may be absent.
    StmtId choose(StmtId stmt, Expr condition, StmtId then, StmtId otherwise);
    /// A variable like `old` that stands for `definition`, or lies in `range`.
    VarId renew(VarId old, Expr definition, Interval range = {});
    /// For a subclass whose mapping of expressions has changed.
    void forget() { done_ = ExprMap<Expr>(first_buckets); }

    Ir& ir_;

private:
    StmtId copy_if(StmtId stmt);

    Substitution values_;
    ExprMap<Expr> done_{first_buckets};
};

} // namespace lw
