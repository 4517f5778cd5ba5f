#include "engine/backend/source/atomic_plan.h"

#include "engine/base/diagnostics.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <unordered_set>

namespace lw::source {
namespace {

bool has_instruction(Op op, Type type, bool has_float_atomics) {
    if (op == Op::Add || op == Op::Sub) {
        return type.is_float() ? type.bits == 32 && has_float_atomics : type.bits >= 32;
    }
    const bool is_bitwise = op == Op::BitAnd || op == Op::BitOr || op == Op::BitXor;
    return (is_bitwise || op == Op::Min || op == Op::Max) && type.is_integer() && type.bits >= 32;
}

class AtomicPlanner {
public:
    AtomicPlanner(const Ir& ir, StmtId store) : ir_(ir), store_(*ir[store].as<Store>()), plan_{.store = store} {}

    AtomicPlan plan(StmtId atomic, bool has_float_atomics) {
        for_each_stmt(ir_, atomic, [&](StmtId id) { visit(id); });
        const Expr value = opened(store_.value);
        if (plan_.step != plan_.store || !has_instruction(value->op, value->type, has_float_atomics)) {
            return plan_;
        }
        for (size_t side = 0; side < (value->op == Op::Sub ? 1U : 2U); ++side) {
            const Expr other = value->args[1 - side];
            if (is_element(opened(value->args[side])) && !needs_element({&other, 1})) {
                plan_.op = value->op;
                plan_.operand = other;
            }
        }
        return plan_;
    }

private:
    void visit(StmtId id) {
        if (plan_.step || (id != plan_.store && !needs_element(operands(ir_[id])))) {
            return;
        }
        if (const auto* let = ir_[id].as<Let>()) {
            dependent_.insert(let->var);
            plan_.lets.push_back(id);
        }
        for_each_stmt(ir_, id, [&](StmtId inner) { plan_.step = inner == plan_.store ? id : plan_.step; });
    }

    bool is_element(Expr e) const {
        return e->op == Op::Load && e->buffer() == store_.buffer && std::ranges::equal(e->args, store_.coordinates);
    }

    bool is_dependent(Expr e) const { return e->op == Op::Var && dependent_.contains(e->var()); }

    /// Another load of its buffer may be of the same element by another route.
    bool needs_element(std::span<const Expr> roots) const {
        bool needs = false;
        for_each_node(
            roots, [&](Expr e) { needs = needs || is_dependent(e) || (e->is_load() && e->buffer() == store_.buffer); });
        return needs;
    }

    Expr opened(Expr e) const { return is_dependent(e) ? opened(ir_[e->var()].definition) : e; }

    const Ir& ir_;
    const Store& store_;
    std::unordered_set<VarId> dependent_;
    AtomicPlan plan_;
};

} // namespace

AtomicPlan plan_atomic(const Ir& ir, StmtId atomic, bool has_float_atomics) {
    std::vector<StmtId> stores;
    for_each_stmt(ir, atomic, [&](StmtId id) {
        if (ir[id].as<Store>()) {
            stores.push_back(id);
        }
    });
    if (stores.size() != 1) {
        throw InternalError("an atomic step in a kernel has not exactly one store");
    }
    return AtomicPlanner(ir, stores[0]).plan(atomic, has_float_atomics);
}

} // namespace lw::source
