#include "engine/ir/linear.h"
#include "engine/ir/stmt_rewriter.h"
#include "engine/lower/passes.h"

#include <algorithm>

namespace lw {
namespace {

class Unroller : public StmtRewriter {
public:
    explicit Unroller(Lowering& cx) : StmtRewriter(cx.ir), cx_(cx) {}

private:
    /// Whether the lanes of a vector loop would have to be combined, as those of a sum's RVar are.
    bool is_reducing(StmtId loop) const {
        const Place& place = cx_.place(ir_[loop].site.place);
        const auto& loops = cx_.pipeline.stages[place.stage].order.loops;
        return std::ranges::find(loops, place.name, &LoopOrder::Loop::var)->ordered;
    }

    /// Vectors of vectors would be split into the same machine vectors as copies of one of them are. That one is the
    /// innermost, unless its lanes must be combined and those of an outer one need not be.
    bool stays_a_vector(StmtId loop) const {
        bool stays = !in_vector_;
        for_each_stmt(ir_, ir_[loop].as<For>()->body, [&](StmtId stmt) {
            const auto* inner = ir_[stmt].as<For>();
            stays &= !inner || inner->kind != LoopKind::Vector || (is_reducing(stmt) && !is_reducing(loop));
        });
        return stays;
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
        if (!loop || loop->kind == LoopKind::Serial || is_concurrent(loop->kind)) {
            return copy(stmt);
        }
        if (loop->kind == LoopKind::Vector && stays_a_vector(stmt)) {
            in_vector_ = true;
            const StmtId result = copy(stmt);
            in_vector_ = false;
            return result;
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
    bool in_vector_ = false;
};

} // namespace

StmtId unroll_loops(Lowering& cx, StmtId program) {
    return Unroller(cx).program(program);
}

} // namespace lw
