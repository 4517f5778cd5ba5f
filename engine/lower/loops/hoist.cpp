#include "engine/ir/linear.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/passes.h"

#include <algorithm>
#include <unordered_set>

namespace lw {
namespace {

/// The copies of a partitioned loop stand side by side, and share the names that are made for the first.
class ClampHoister {
public:
    explicit ClampHoister(Ir& ir) : ir_(ir) {}

    StmtId hoist(StmtId id) {
        const Stmt& stmt = ir_[id];
        const auto* loop = stmt.as<For>();
        if (!loop || is_gpu(loop->kind) || !is_innermost(*loop)) {
            const auto outer = names_;
            const StmtId result = map_children(ir_, id, stmt.node, [&](StmtId child) {
                const StmtId hoisted = hoist(child);
                names_ = stmt.as<Block>() ? names_ : outer;
                return hoisted;
            });
            names_ = outer;
            return result;
        }
        Replacer replacer(*this, id);
        const StmtId rewritten = replacer.replace(id);
        replacer.lets.push_back(rewritten);
        return ir_.block(stmt.site, replacer.lets);
    }

private:
    class Replacer : public ExprRewriter {
    public:
        Replacer(ClampHoister& hoister, StmtId loop) : hoister_(hoister), ir_(hoister.ir_), site_(ir_[loop].site) {
            for_each_stmt(ir_, loop, [&](StmtId id) {
                if (const auto* let = ir_[id].as<Let>()) {
                    inside_.insert(let->var);
                }
            });
            inside_.insert(ir_[loop].as<For>()->var);
        }

        StmtId replace(StmtId id) {
            Stmt::Node node = ir_[id].node;
            if (auto* store = std::get_if<Store>(&node)) {
                store->coordinates = rewrite_all(store->coordinates);
                store->value = (*this)(store->value);
            }
            return map_children(ir_, id, std::move(node), [this](StmtId child) { return replace(child); });
        }

        std::vector<StmtId> lets;

    private:
        Expr rewrite(Expr e) override {
            if ((e->op != Op::Min && e->op != Op::Max) || !is_index(e) || uses_inside(e)) {
                return rewrite_operands(e);
            }
            VarId& name = hoister_.names_[e];
            if (!name) {
                name = ir_.define(fmt::format("clamped{}", hoister_.names_.size()), VarRole::Temporary, e);
                lets.push_back(ir_.add(site_, Let{name, e}));
            }
            return ir_.var(name);
        }

        bool uses_inside(Expr e) const {
            bool found = false;
            for_each_node(e, [&](Expr node) { found |= node->op == Op::Var && inside_.contains(node->var()); });
            return found;
        }

        ClampHoister& hoister_;
        Ir& ir_;
        Site site_;
        std::unordered_set<VarId> inside_;
    };

    bool is_innermost(const For& loop) const {
        bool found = false;
        for_each_stmt(ir_, loop.body, [&](StmtId id) { found |= ir_[id].as<For>() != nullptr; });
        return !found;
    }

    Ir& ir_;
    /// Those that are in scope.
    std::unordered_map<Expr, VarId> names_;
};

} // namespace

StmtId hoist_clamps(Lowering& cx, StmtId program) {
    return ClampHoister(cx.ir).hoist(program);
}

} // namespace lw
