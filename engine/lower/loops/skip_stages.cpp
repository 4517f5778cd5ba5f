#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/bodies/conditions.h"
#include "engine/lower/passes.h"

#include <algorithm>
#include <ranges>

namespace lw {
namespace {

/// For each buffer that is loaded, a condition without which no loaded value matters.
using Needs = std::map<BufferId, Expr>;

void add_needs(Needs& needs, const Needs& more, Expr condition = {}) {
    for (const auto& [buffer, need] : more) {
        const Expr guarded = condition ? both(condition, need) : need;
        if (const auto [known, is_new] = needs.emplace(buffer, guarded); !is_new) {
            const bool is_either_way = opposite(known->second) == guarded || known->second == opposite(guarded);
            known->second =
                is_either_way ? need->ir->constant(Type::boolean(), 1) : binary(Op::Or, known->second, guarded);
        }
    }
}

/// Lets pass whatever part of a condition changes with a variable.
Expr whatever_its_value(Expr condition, Dependence& changes) {
    if (!changes(condition)) {
        return condition;
    }
    if (condition->op == Op::And || condition->op == Op::Or) {
        return binary(condition->op, whatever_its_value(condition->args[0], changes),
                      whatever_its_value(condition->args[1], changes));
    }
    return condition->ir->constant(Type::boolean(), 1);
}

bool chooses_between_loads(Expr e) {
    return e->op == Op::Select && e->reads_memory && !e->args[0]->reads_memory;
}

bool has_choice_between_loads(const Ir& ir) {
    return std::ranges::any_of(std::views::iota(0, ir.expr_count()),
                               [&](int32_t index) { return chooses_between_loads(ir[ExprId{index}]); });
}

/// Goes backwards, so that a consumer that is skipped needs its own producers no more.
class StageSkipper {
public:
    explicit StageSkipper(Lowering& cx) : cx_(cx), ir_(cx.ir) {}

    /// Adds what the statement needs to `needs`.
    StmtId skip_in(StmtId id, Needs& needs) {
        const Stmt& stmt = ir_[id];
        if (const auto* block = stmt.as<Block>()) {
            return skip_in_block(id, *block, needs);
        }
        Needs inside;
        const StmtId result = map_children(ir_, id, stmt.node, [&](StmtId child) { return skip_in(child, inside); });
        if (const auto* loop = stmt.as<For>()) {
            Dependence changes(loop->var);
            for (auto& [buffer, need] : inside) {
                need = whatever_its_value(need, changes);
            }
        }
        add_needs(needs, inside);
        for (const Expr operand : operands(stmt)) {
            add_needs(needs, needs_of(operand));
        }
        return result;
    }

private:
    StmtId skip_in_block(StmtId id, const Block& block, Needs& outside) {
        std::vector<StmtId> body = block.body;
        Needs later;
        for (StmtId& stmt : std::views::reverse(body)) {
            const Expr condition = condition_for(stmt, block, later);
            Needs own;
            stmt = skip_in(stmt, own);
            add_needs(later, own, condition);
            if (condition) {
                const Site site = site_after(ir_, stmt);
                const Produce produce = *ir_[stmt].as<Produce>();
                stmt = ir_.add(site, Produce{produce.func, ir_.add(site, If{condition, produce.body})});
            } else if (const auto* allocate = ir_[stmt].as<Allocate>()) {
                later.erase(allocate->buffer);
            } else if (const auto* let = ir_[stmt].as<Let>()) {
                open(*let, later);
            }
        }
        add_needs(outside, later);
        return ir_.block(site_after(ir_, id), body);
    }

    static void open(const Let& let, Needs& needs) {
        Opener opener([&](VarId var) { return var == let.var; });
        Dependence changes(let.var);
        for (auto& [buffer, need] : needs) {
            if (changes(need)) {
                need = let.value->reads_memory ? whatever_its_value(need, changes) : opener(need);
            }
        }
    }

    /// If the statement is a Produce that may be left out, when it must run.
    Expr condition_for(StmtId id, const Block& block, const Needs& later) const {
        if (!ir_[id].as<Produce>()) {
            return {};
        }
        const PlaceId production = ir_[id].site.place;
        Expr condition = ir_.constant(Type::boolean(), 0);
        const std::vector<BufferId>& buffers = cx_.place(cx_.place(production).storage).buffers;
        for (const BufferId buffer : buffers) {
            condition = later.contains(buffer) ? binary(Op::Or, condition, later.at(buffer)) : condition;
        }
        const auto allocates = [&](StmtId stmt) {
            return ir_[stmt].as<Allocate>() && ir_[stmt].as<Allocate>()->buffer == buffers.front();
        };
        const bool may_skip = !as_int(condition) && std::ranges::any_of(block.body, allocates) &&
                              is_self_contained(id, production) && !is_in_vector(production);
        return may_skip ? condition : Expr();
    }

    /// Whether it leaves nothing for a later turn, another Func or another thread.
    bool is_self_contained(StmtId produce, PlaceId production) const {
        const Place& place = cx_.place(production);
        bool holds = place.parent == place.level && cx_.place(place.storage).parent == place.level;
        for_each_stmt(ir_, produce, [&](StmtId id) {
            const Stmt& stmt = ir_[id];
            const bool is_inner = id != produce && stmt.as<Produce>();
            holds &= !stmt.as<Signal>() && (!is_inner || cx_.is_inside(cx_.place(stmt.site.place).storage, production));
        });
        return holds;
    }

    bool is_in_vector(PlaceId place) const {
        return place && (cx_.place(place).loop_kind == LoopKind::Vector || is_in_vector(cx_.place(place).parent));
    }

    const Needs& needs_of(Expr e) {
        if (const auto found = known_.find(e); found != known_.end()) {
            return found->second;
        }
        Needs needs;
        if (chooses_between_loads(e)) {
            add_needs(needs, needs_of(e->args[1]), e->args[0]);
            add_needs(needs, needs_of(e->args[2]), opposite(e->args[0]));
        } else if (e->reads_memory) {
            std::ranges::for_each(e->args, [&](Expr arg) { add_needs(needs, needs_of(arg)); });
        }
        if (e->is_load() && ir_.buffers[e->buffer()].kind == BufferKind::Internal) {
            needs[e->buffer()] = ir_.constant(Type::boolean(), 1);
        }
        return known_[e] = std::move(needs);
    }

    Lowering& cx_;
    Ir& ir_;
    std::unordered_map<Expr, Needs> known_;
};

} // namespace

StmtId skip_unused_stages(Lowering& cx, StmtId program) {
    Needs needs;
    return has_choice_between_loads(cx.ir) ? StageSkipper(cx).skip_in(program, needs) : program;
}

} // namespace lw
