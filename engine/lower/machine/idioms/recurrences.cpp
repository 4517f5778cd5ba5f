#include "engine/lower/machine/idioms/recurrences.h"

#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <unordered_set>

namespace lw::machine {

namespace {

/// Each pair of stores is compared.
constexpr size_t most_recurring_stores = 32;

class RecurrenceFinder {
public:
    RecurrenceFinder(const Ir& ir, const For& loop)
        : ir_(ir), loop_(loop), varies_(loop.var), opened_([this](VarId var) { return lets_.contains(var); }) {}

    std::vector<Recurrence> find() {
        std::vector<Recurrence> found;
        if (!collect(loop_.body)) {
            return found;
        }
        for (const Store* store : stores_) {
            for_each_node(store->value, [&](Expr e) {
                if (e->op == Op::Load && e->buffer() == store->buffer && reads_last_turn(*store, e) &&
                    has_own_elements(*store)) {
                    found.push_back({store, e, substitute(opened_(e), {{loop_.var, loop_.min}})});
                }
            });
        }
        return found;
    }

private:
    bool collect(StmtId id) {
        const Stmt& stmt = ir_[id];
        if (const auto* store = stmt.as<Store>()) {
            stores_.push_back(store);
            return !store->mask && stores_.size() <= most_recurring_stores;
        }
        if (const auto* let = stmt.as<Let>()) {
            lets_.insert(let->var);
            return true;
        }
        return stmt.as<Block>() && std::ranges::all_of(children(stmt), [&](StmtId child) { return collect(child); });
    }

    bool reads_last_turn(const Store& store, Expr load) {
        if (load->type != store.value->type || std::ranges::equal(load->args, store.coordinates)) {
            return false;
        }
        const Substitution next_turn{{loop_.var, load->ir->var(loop_.var) + 1}};
        return std::ranges::equal(load->args, store.coordinates, [&](Expr read, Expr written) {
            return !read->reads_memory && substitute(opened_(read), next_turn) == simplify(opened_(written));
        });
    }

    /// Whether no other lane and no other store can overwrite what it stores.
    bool has_own_elements(const Store& store) {
        const auto advances = [](Expr e) { return e->op == Op::Ramp && as_int(e->args[1]).value_or(0) != 0; };
        return (!store.value->type.is_vector() || std::ranges::any_of(store.coordinates, advances)) &&
               std::ranges::all_of(stores_, [&](const Store* other) {
                   return other == &store || other->buffer != store.buffer || stay_apart(store, *other);
               });
    }

    bool stay_apart(const Store& a, const Store& b) {
        return !std::ranges::equal(a.coordinates, b.coordinates, [&](Expr first, Expr second) {
            const bool are_fixed = first->type == second->type && !first->reads_memory && !varies_(first);
            const int64_t distance = are_fixed ? as_int(opened_(first) - opened_(second)).value_or(0) : 0;
            const int64_t step = first->op == Op::Ramp ? as_int(first->args[1]).value_or(0) : 0;
            const bool has_known_span = !first->type.is_vector() || step != 0;
            return !has_known_span || std::abs(distance) <= std::abs(step) * (first->type.lanes - 1);
        });
    }

    const Ir& ir_;
    const For& loop_;
    Dependence varies_;
    std::unordered_set<VarId> lets_;
    Opener opened_;
    std::vector<const Store*> stores_;
};

} // namespace

std::vector<Recurrence> find_recurrences(const Ir& ir, const For& loop) {
    return RecurrenceFinder(ir, loop).find();
}

} // namespace lw::machine
