#include "engine/ir/rewrite.h"
#include "engine/lower/passes.h"
#include "engine/lower/witness/witness.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

namespace lw {
namespace {

/// Walks backwards, so that all the uses of a let have been seen when it is reached.
class LetRemover {
public:
    explicit LetRemover(Ir& ir) : ir_(ir) {}

    StmtId clean(StmtId id) {
        const Stmt& stmt = ir_[id];
        if (const auto* block = stmt.as<Block>()) {
            return clean_block(id, *block);
        }
        const StmtId result = map_children(ir_, id, stmt.node, [this](StmtId child) { return clean(child); });
        std::vector<Expr> roots = operands(stmt);
        std::ranges::copy(witness_of(stmt), std::back_inserter(roots));
        for_each_node(roots, [&](Expr e) {
            if (e->op == Op::Var) {
                used_.insert(e->var());
            }
        });
        return result;
    }

private:
    StmtId clean_block(StmtId id, const Block& block) {
        // A later block may use a variable from outside that this one binds again.
        std::unordered_set<VarId> used_later = std::exchange(used_, {});
        std::vector<StmtId> kept;
        for (const StmtId stmt : std::views::reverse(block.body)) {
            const auto* let = ir_[stmt].as<Let>();
            if (!let || used_.erase(let->var) > 0) {
                kept.push_back(clean(stmt));
            }
        }
        used_later.merge(used_);
        used_ = std::move(used_later);
        std::ranges::reverse(kept);
        return ir_.block(site_after(ir_, id), kept);
    }

    Ir& ir_;
    std::unordered_set<VarId> used_;
};

} // namespace

StmtId remove_unused_lets(Lowering& cx, StmtId program) {
    return LetRemover(cx.ir).clean(program);
}

} // namespace lw
