#include "engine/lower/storage/accesses.h"

#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"

namespace lw {
namespace {

class CoordinateChanger : public ExprRewriter {
public:
    CoordinateChanger(Ir& ir, const std::unordered_map<BufferId, CoordinateChange>& changes)
        : ir_(ir), changes_(changes) {}

    StmtId change(StmtId id) {
        const OriginScope scope(ir_, ir_[id].site.origin);
        Stmt::Node node = ir_[id].node;
        for (Expr* operand : operand_fields(node)) {
            *operand = *operand ? (*this)(*operand) : Expr();
        }
        if (auto* store = std::get_if<Store>(&node)) {
            apply(store->buffer, store->coordinates);
        } else if (auto* prefetch = std::get_if<Prefetch>(&node)) {
            apply(prefetch->buffer, prefetch->coordinates);
        } else if (auto* let = std::get_if<Let>(&node); let && let->value != ir_[let->var].definition) {
            let->var = renewed(*let);
        }
        return map_children(ir_, id, std::move(node), [this](StmtId child) { return change(child); });
    }

private:
    Expr rewrite(Expr e) override {
        if (e->op == Op::Var) {
            const auto found = renewed_.find(e->var());
            return found != renewed_.end() ? ir_.var(found->second) : e;
        }
        if (!e->is_load() || !changes_.contains(e->buffer())) {
            return rewrite_operands(e);
        }
        std::vector<Expr> coordinates = rewrite_all(e->args);
        apply(e->buffer(), coordinates);
        return load(ir_, e->buffer(), coordinates);
    }

    void apply(BufferId buffer, std::vector<Expr>& coordinates) const {
        if (const auto found = changes_.find(buffer); found != changes_.end()) {
            found->second(coordinates);
        }
    }

    /// The two sides of a Fork may bind the same variable.
    VarId renewed(const Let& let) {
        VarId& var = renewed_[let.var];
        if (!var) {
            Variable variable = ir_[let.var];
            variable.definition = let.value;
            var = ir_.add(std::move(variable));
        }
        return var;
    }

    Ir& ir_;
    const std::unordered_map<BufferId, CoordinateChange>& changes_;
    std::unordered_map<VarId, VarId> renewed_;
};

} // namespace

StmtId change_coordinates(Ir& ir, StmtId program, const std::unordered_map<BufferId, CoordinateChange>& changes) {
    return changes.empty() ? program : CoordinateChanger(ir, changes).change(program);
}

void for_each_read(const Ir& ir, StmtId root, const std::function<void(BufferId)>& visit) {
    for_each_stmt(ir, root, [&](StmtId id) {
        if (const auto* prefetch = ir[id].as<Prefetch>()) {
            visit(prefetch->buffer);
        }
        for_each_node(operands(ir[id]), [&](Expr e) {
            if (e->is_load()) {
                visit(e->buffer());
            }
        });
    });
}

} // namespace lw
