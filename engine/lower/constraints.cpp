#include "engine/lower/passes.h"

namespace lw {
namespace {

/// A constraint may speak of other constrained shapes, and of its own, as in `extent = extent / 16 * 16`.
class ConstraintSolver {
public:
    explicit ConstraintSolver(Lowering& cx) : cx_(cx) {
        for (const Constraint& constraint : constraints_of(cx.pipeline)) {
            open_.emplace(constraint.var, constraint.value);
        }
    }

    void solve() {
        while (!open_.empty()) {
            solve(open_.begin()->first);
        }
    }

private:
    void solve(VarId var) {
        const auto constraint = open_.extract(var);
        if (!constraint) {
            return;
        }
        for_each_node(constraint.mapped(), [&](Expr e) {
            if (e->op == Op::Var) {
                solve(e->var());
            }
        });
        const Expr value = cx_.known(constraint.mapped());
        cx_.constrained.emplace(var, value);
    }

    Lowering& cx_;
    std::map<VarId, Expr> open_;
};

} // namespace

StmtId apply_constraints(Lowering& cx, StmtId program) {
    ConstraintSolver(cx).solve();
    for (BufferId id{0}; id.index < cx.ir.buffers.size(); id.index++) {
        BufferInfo& buffer = cx.ir.buffers[id];
        buffer.layout.clear();
        for (const auto& [min, extent, stride] : buffer.dimensions) {
            buffer.layout.push_back({cx.known(min), cx.known(extent), cx.known(stride)});
        }
    }
    return program;
}

} // namespace lw
