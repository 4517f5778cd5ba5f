#pragma once

#include "engine/ir/rewrite.h"
#include "engine/pipeline/pipeline.h"

namespace lw {

/// Rewrites definitions and leaves them as the user wrote them: nothing is folded, and each node keeps its origin.
class DefinitionRewriter : public ExprRewriter {
public:
    using ExprRewriter::operator();

    /// A Stage or a Definition.
    template <typename Body>
        requires requires(Body body) { body.conditions; }
    void operator()(Body& body) {
        body.args = rewrite_all(body.args);
        body.values = rewrite_all(body.values);
        body.conditions = rewrite_all(body.conditions);
    }

protected:
    /// `e` with its operands rewritten.
    Expr descend(Expr e) {
        const std::vector<Expr> args = rewrite_all(e->args);
        if (std::ranges::equal(args, e->args)) {
            return e;
        }
        return e->op == Op::Linear ? rebuild(e, args) : e->ir->written(e->origin, e->op, e->type, args, e->payload);
    }
};

/// Turns a Call or Load into a call of the Func that is chosen for it, if one is.
class Redirect : public DefinitionRewriter {
public:
    explicit Redirect(std::function<FuncId(Expr)> choose) : choose_(std::move(choose)) {}

private:
    Expr rewrite(Expr e) override {
        e = descend(e);
        const FuncId target = e->op == Op::Call || e->op == Op::Load ? choose_(e) : FuncId{};
        return target ? e->ir->written(e->origin, Op::Call, e->type, e->args,
                                       call_payload(target, e->op == Op::Call ? e->element() : 0))
                      : e;
    }

    std::function<FuncId(Expr)> choose_;
};

} // namespace lw
