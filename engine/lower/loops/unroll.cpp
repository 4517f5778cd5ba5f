#include "engine/ir/linear.h"
#include "engine/ir/stmt_rewriter.h"
#include "engine/lower/passes.h"

namespace lw {
namespace {

class Unroller : public StmtRewriter {
public:
    explicit Unroller(Lowering& cx) : StmtRewriter(cx.ir), cx_(cx) {}

private:
    /// Vectors of vectors would be split into the same machine vectors as copies of the inner one are.
    bool is_outer_vector(const For& loop) const {
        bool found = false;
        if (loop.kind == LoopKind::Vector) {
            for_each_stmt(ir_, loop.body, [&](StmtId stmt) {
                const auto* inner = ir_[stmt].as<For>();
                found |= inner && inner->kind == LoopKind::Vector;
            });
        }
        return found;
    }

    StmtId rewrite(StmtId stmt) override {
        if (const auto* let = ir_[stmt].as<Let>(); let && depth_ > 0) {
            // Dozens of lets that differ by a constant would bury the copies.
            const Expr value = (*this)(let->value);
            if (is_offset(value)) {
                bind(let->var, value);
                return {};
            }
            // Memory may change between copies, so equal definitions do not make equal values.
            if (value->reads_memory) {
                Variable variable = ir_[let->var];
                variable.definition = value;
                const VarId var = ir_.add(std::move(variable));
                bind(let->var, ir_.var(var));
                return ir_.add(after(stmt), Let{var, value});
            }
        }
        const auto* loop = ir_[stmt].as<For>();
        if (!loop || (loop->kind != LoopKind::Unrolled && !is_outer_vector(*loop))) {
            return copy(stmt);
        }
        depth_++;
        std::vector<StmtId> copies;
        for (int64_t turn = 0; turn < *as_int(loop->extent); turn++) {
            cx_.check_budget(ir_[stmt].site.origin);
            bind(loop->var, ir_.index(turn));
            copies.push_back((*this)(loop->body));
        }
        depth_--;
        return ir_.block(after(stmt), copies);
    }

    Lowering& cx_;
    int depth_ = 0;
};

} // namespace

StmtId unroll_loops(Lowering& cx, StmtId program) {
    return Unroller(cx).program(program);
}

} // namespace lw
