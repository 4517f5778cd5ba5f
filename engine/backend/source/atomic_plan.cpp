#include "engine/backend/source/atomic_plan.h"

#include "engine/ir/rewrite.h"

#include <algorithm>

namespace lw::source {
namespace {

class AtomicPlanner {
public:
    AtomicPlanner(const Ir& ir, bool has_float_atomics) : ir_(ir), has_float_atomics_(has_float_atomics) {}

    AtomicPlan plan(StmtId atomic) {
        for (const StmtId store : stores_in(atomic)) {
            const bool is_first = stored_.insert(ir_[store].as<Store>()->buffer).second;
            plan_.needs_lock = plan_.needs_lock || !is_first;
        }
        visit(ir_[atomic].as<Atomic>()->body);
        return plan_.needs_lock ? AtomicPlan{.needs_lock = true} : plan_;
    }

private:
    std::vector<StmtId> stores_in(StmtId root) const {
        std::vector<StmtId> stores;
        for_each_stmt(ir_, root, [&](StmtId id) {
            if (ir_[id].as<Store>()) {
                stores.push_back(id);
            }
        });
        return stores;
    }

    /// The loads of stored buffers that the expressions need, directly or through lets.
    std::unordered_set<Expr> old_values(std::span<const Expr> roots) const {
        std::unordered_set<Expr> loads;
        for_each_node(roots, [&](Expr e) {
            if (e->is_load() && stored_.contains(e->buffer())) {
                loads.insert(e);
            } else if (const auto let = e->op == Op::Var ? needs_.find(e->var()) : needs_.end(); let != needs_.end()) {
                loads.insert(let->second.begin(), let->second.end());
            }
        });
        return loads;
    }

    void visit(StmtId id) {
        const Stmt& stmt = ir_[id];
        auto loads = old_values(operands(stmt));
        if (stmt.as<Store>() || (!loads.empty() && !stmt.as<Let>())) {
            add_step(id);
        } else if (!loads.empty()) {
            needs_[stmt.as<Let>()->var] = std::move(loads);
            plan_.waiting.insert(id);
        } else {
            std::ranges::for_each(children(stmt), [&](StmtId child) { visit(child); });
        }
    }

    void add_step(StmtId id) {
        const std::vector<StmtId> stores = stores_in(id);
        if (stores.size() != 1 || !can_retry(id, *ir_[stores[0]].as<Store>())) {
            plan_.needs_lock = true;
            return;
        }
        plan_.steps[id] = id == stores[0] ? single_instruction(id) : AtomicPlan::Step{stores[0]};
    }

    /// Whether the element is known before the statement, is all that it reads of the Func, and all that it changes.
    bool can_retry(StmtId root, const Store& store) const {
        bool can = old_values(store.coordinates).empty();
        for_each_stmt(ir_, root, [&](StmtId id) {
            const Stmt& stmt = ir_[id];
            can = can && (stmt.as<Store>() || stmt.as<If>() || stmt.as<Block>() || stmt.as<Let>());
            for (const Expr load : old_values(operands(stmt))) {
                can = can && is_element(load, store);
            }
            if (const auto* let = stmt.as<Let>()) {
                for_each_node(store.coordinates,
                              [&](Expr e) { can = can && !(e->op == Op::Var && e->var() == let->var); });
            }
        });
        return can;
    }

    static bool is_element(Expr e, const Store& store) {
        return e->op == Op::Load && e->buffer() == store.buffer && std::ranges::equal(e->args, store.coordinates);
    }

    Expr opened(Expr e) const {
        while (e->op == Op::Var && needs_.contains(e->var())) {
            e = ir_[e->var()].definition;
        }
        return e;
    }

    bool has_instruction(Op op, Type type) const {
        if (op == Op::Add || op == Op::Sub) {
            return type.is_float() ? type.bits == 32 && has_float_atomics_ : type.bits >= 32;
        }
        const bool is_bitwise = op == Op::BitAnd || op == Op::BitOr || op == Op::BitXor;
        return (is_bitwise || op == Op::Min || op == Op::Max) && type.is_integer() && type.bits >= 32;
    }

    AtomicPlan::Step single_instruction(StmtId id) const {
        const Store& store = *ir_[id].as<Store>();
        const Expr value = opened(store.value);
        const size_t sides = !has_instruction(value->op, value->type) ? 0 : value->op == Op::Sub ? 1 : 2;
        for (size_t side = 0; side < sides; ++side) {
            const Expr other = value->args[1 - side];
            if (is_element(opened(value->args[side]), store) && old_values({&other, 1}).empty()) {
                return {id, value->op, other};
            }
        }
        return {id};
    }

    const Ir& ir_;
    bool has_float_atomics_;
    std::unordered_set<BufferId> stored_;
    std::unordered_map<VarId, std::unordered_set<Expr>> needs_;
    AtomicPlan plan_;
};

} // namespace

AtomicPlan plan_atomic(const Ir& ir, StmtId atomic, bool has_float_atomics) {
    return AtomicPlanner(ir, has_float_atomics).plan(atomic);
}

} // namespace lw::source
