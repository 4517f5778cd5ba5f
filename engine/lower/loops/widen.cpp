#include "engine/lower/loops/widen.h"

#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/reduction.h"
#include "engine/ir/stmt_rewriter.h"
#include "engine/lower/loops/atomics.h"
#include "engine/lower/loops/lanes.h"
#include "engine/lower/witness/witness.h"

#include <algorithm>
#include <ranges>

namespace lw {
namespace {

Expr across_lanes(Op op, Expr vector) {
    return vector->ir->make(Op::Reduce, vector->type.element(), {&vector, 1}, static_cast<int64_t>(op));
}

/// The scalar in every lane, if there is one.
Expr as_uniform(Expr e) {
    if (!e->type.is_vector()) {
        return e;
    }
    return e->op == Op::Broadcast ? e->args[0] : Expr();
}

/// Whether a guard lets any lane through, and whether it lets all through.
struct GuardEnds {
    Expr any;
    Expr all;
};

/// Of a guard that lets the first few lanes through and stops the rest, as that of a tail does.
std::optional<GuardEnds> as_prefix(Expr condition) {
    if (condition->op != Op::LessEqual || condition->args[0]->op != Op::Ramp ||
        condition->args[1]->op != Op::Broadcast) {
        return {};
    }
    const Expr base = condition->args[0]->args[0];
    const Expr stride = condition->args[0]->args[1];
    const Expr limit = condition->args[1]->args[0];
    if (stride->facts.low <= 0) {
        return {};
    }
    return GuardEnds{less_equal(base, limit), less_equal(base + stride * (condition->type.lanes - 1), limit)};
}

Expr any_lane(Expr mask) {
    const auto prefix = as_prefix(mask);
    return prefix ? prefix->any : across_lanes(Op::Or, mask);
}

Expr all_lanes(Expr mask) {
    const auto prefix = as_prefix(mask);
    return prefix ? prefix->all : across_lanes(Op::And, mask);
}

/// Either mask may be undefined, and then has every lane.
Expr within_mask(Expr mask, Expr condition) {
    return mask ? both(mask, condition) : condition;
}

class Widener : public StmtRewriter {
public:
    Widener(Lowering& cx, StmtId loop, bool in_tail)
        : StmtRewriter(cx.ir), cx_(cx), place_(ir_[loop].site.place), loop_(*ir_[loop].as<For>()),
          lanes_(static_cast<int>(*as_int(loop_.extent))), varies_(loop_.var), in_tail_(in_tail) {
        bind(loop_.var, ramp(loop_.min, ir_.index(1), lanes_));
    }

    std::string_view fallback() const { return fallback_; }

private:
    /// The guards that are in force. Each mask is undefined while it has every lane.
    struct Masks {
        /// As they were before widening, without their bodies.
        std::vector<If> guards;
        Expr lanes;
        Expr loads;
        Expr stores;
    };

    Expr rewrite(Expr e) override {
        const Expr wide = copy(e);
        if (!masks_.loads || e->op != Op::Load || wide->op != Op::Load || !wide->type.is_vector()) {
            return wide;
        }
        std::vector<Expr> args(wide->args.begin(), wide->args.end());
        args.push_back(masks_.loads);
        return ir_.make(Op::MaskedLoad, wide->type, args, wide->payload);
    }

    StmtId rewrite(StmtId id) override {
        const Stmt& stmt = ir_[id];
        if (in_one_lane_) {
            return copy(id);
        }
        if (const auto* block = stmt.as<Block>()) {
            return widen_block(id, *block);
        }
        if (stmt.as<Atomic>()) {
            return widen_atomic(id);
        }
        if (stmt.as<Print>()) {
            return one_lane_at_a_time(id, "where it prints");
        }
        const std::vector<Expr> inputs = operands(stmt);
        if (std::ranges::none_of(inputs, std::ref(varies_))) {
            return copy(id);
        }
        if (const auto* let = stmt.as<Let>()) {
            return widen_let(id, *let);
        }
        if (const auto* store = stmt.as<Store>()) {
            return widen_store(id, *store);
        }
        if (const auto* branch = stmt.as<If>()) {
            return widen_branch(id, *branch);
        }
        if (std::ranges::none_of(rewrite_all(inputs), [](Expr e) { return e->type.is_vector(); })) {
            return copy(id);
        }
        if (const auto* check = stmt.as<Check>()) {
            return widen_check(id, *check);
        }
        return one_lane_at_a_time(id, stmt.as<For>() ? "where a loop's extent differs between lanes" : "");
    }

    StmtId widen_block(StmtId id, const Block& block) {
        const size_t outer = lets_.size();
        const auto widen_all = [&] {
            const StmtId result = copy(id);
            lets_.resize(outer);
            return result;
        };
        const auto remembers = [&](StmtId stmt) {
            const auto* let = ir_[stmt].as<Let>();
            return let && let->value->reads_memory && varies_(let->value);
        };
        return std::ranges::any_of(block.body, remembers) ? remembering(id, widen_all) : widen_all();
    }

    /// Widens a statement that keeps what it has read of memory in a vector. A lane on its own would have to read that
    /// again, perhaps after a store, so if one part runs lane by lane, all of the statement does.
    StmtId remembering(StmtId id, const std::function<StmtId()>& make) {
        if (remembers_) {
            return make();
        }
        remembers_ = true;
        const StmtId result = make();
        remembers_ = false;
        return std::exchange(forgot_, false) ? one_lane_at_a_time(id, "") : result;
    }

    /// The name goes to the first lane, so that the code reads `f[x :8, y]`.
    StmtId widen_let(StmtId id, const Let& let) {
        lets_.push_back(let.var);
        const Expr value = (*this)(let.value);
        if (let.value->reads_memory) {
            return copy_let(id, as_uniform(value) ? as_uniform(value) : value);
        }
        const bool is_line = value->op == Op::Ramp || value->op == Op::Broadcast;
        if (is_line ? is_offset(value->args[0]) : value->type.is_vector()) {
            bind(let.var, value);
            return {};
        }
        const StmtId first_lane = copy_let(id, value->type.is_vector() ? value->args[0] : value);
        if (value->op == Op::Ramp) {
            bind(let.var, ramp((*this)(ir_.var(let.var)), value->args[1], lanes_));
        }
        return first_lane;
    }

    std::vector<Expr> widen_coordinates(const Store& store) {
        std::vector<Expr> coordinates = rewrite_all(store.coordinates);
        for (Expr& coordinate : coordinates) {
            coordinate = coordinate->op == Op::Broadcast ? coordinate->args[0] : coordinate;
        }
        return coordinates;
    }

    StmtId widen_store(StmtId id, const Store& store) {
        const std::vector<Expr> coordinates = widen_coordinates(store);
        return ir_.add(after(id), Store{store.buffer, coordinates, broadcast((*this)(store.value), lanes_),
                                        masks_.stores, rewrite_all(store.witness)});
    }

    /// The message is that of the first lane that fails. Its values are picked out of the vectors bit by bit.
    StmtId widen_check(StmtId id, const Check& check) {
        const Expr fails = within_mask(masks_.lanes, negation(broadcast((*this)(check.condition), lanes_)));
        const Expr lane = ramp(ir_.index(0), ir_.index(1), lanes_);
        const Expr is_first = equal(lane, across_lanes(Op::Min, select(fails, lane, ir_.index(lanes_))));
        std::vector<Expr> values = rewrite_all(check.values);
        for (Expr& value : values) {
            value = as_uniform(value) ? as_uniform(value) : pick(value, is_first);
        }
        return ir_.add(after(id), Check{negation(across_lanes(Op::Or, fails)), check.message, values, check.fault});
    }

    Expr pick(Expr vector, Expr is_chosen) const {
        if (vector->type.is_bool()) {
            return across_lanes(Op::Or, both(is_chosen, vector));
        }
        const Type type = Type::unsigned_int(vector->type.bits);
        const Expr bits = ir_.make(Op::Reinterpret, type.with_lanes(lanes_), {&vector, 1});
        const Expr chosen = across_lanes(Op::BitOr, select(is_chosen, bits, ir_.constant(type, 0)));
        return ir_.make(Op::Reinterpret, vector->type.element(), {&chosen, 1});
    }

    StmtId widen_branch(StmtId id, const If& branch) {
        const Expr condition = (*this)(branch.condition);
        if (const Expr uniform = as_uniform(condition)) {
            const StmtId then = (*this)(branch.then);
            return choose(id, uniform, then, (*this)(branch.otherwise));
        }
        const bool is_tail = as_prefix(condition) && !branch.otherwise;
        if (branch.masking != Masking::IfCheap || remembers_ || suits_masks(id) || (is_tail && in_tail_)) {
            const auto mask = [&] { return with_masks(id, branch, condition); };
            return condition->reads_memory ? remembering(id, mask) : mask();
        }
        if (in_tail_) {
            return one_lane_at_a_time(id, "");
        }
        const StmtId whole_vector = (*this)(branch.then);
        return choose(id, all_lanes(condition), whole_vector,
                      is_tail ? with_masks(id, branch, condition)
                              : one_lane_at_a_time(id, "where a guard on narrow elements differs between lanes"));
    }

    /// Most processors mask only elements of 32 bits or more. For narrower ones a serial loop is less code, and as
    /// fast unless the guard is a tail's, which lets a run of lanes through.
    bool suits_masks(StmtId guard) {
        bool suits = true;
        for (const StmtId branch : children(ir_[guard])) {
            for_each_stmt(ir_, branch, [&](StmtId id) {
                const auto* store = ir_[id].as<Store>();
                suits &= !store || store->value->type.bits >= 32;
                for_each_node(operands(ir_[id]),
                              [&](Expr e) { suits &= !e->is_load() || e->type.bits >= 32 || !varies_(e); });
            });
        }
        return suits;
    }

    StmtId with_masks(StmtId id, const If& branch, Expr condition) {
        std::vector<StmtId> body;
        if (condition->reads_memory) {
            const VarId var = ir_.define("mask", VarRole::Snapshot, condition);
            body.push_back(ir_.add(after(id), Let{var, condition}));
            condition = ir_.var(var);
        }
        body.push_back(under_mask(id, branch.then, branch.condition, condition));
        if (branch.otherwise) {
            body.push_back(under_mask(id, branch.otherwise, negation(branch.condition), negation(condition)));
        }
        return ir_.block(after(id), body);
    }

    /// What is the same in all lanes is not masked, so it must not run unless some lane does.
    StmtId under_mask(StmtId id, StmtId body, Expr guard, Expr condition) {
        const Masking masking = ir_[id].as<If>()->masking;
        const Masks outer = masks_;
        masks_.guards.push_back({.condition = guard, .witness = ir_[id].as<If>()->witness});
        masks_.lanes = within_mask(outer.lanes, condition);
        masks_.loads = masking == Masking::Stores ? outer.loads : within_mask(outer.loads, condition);
        masks_.stores = masking == Masking::Loads ? outer.stores : within_mask(outer.stores, condition);
        forget();
        const StmtId masked = (*this)(body);
        const Expr any = any_lane(masks_.lanes);
        masks_ = outer;
        forget();
        return choose(id, any, masked, {});
    }

    StmtId widen_atomic(StmtId id) {
        const bool contended = is_contended(cx_, id);
        if (!turns_may_meet(cx_, id, place_) || has_distinct_lanes(id)) {
            return contended ? one_lane_at_a_time(id, "where threads update the same elements")
                             : (*this)(ir_[id].as<Atomic>()->body);
        }
        const auto accumulations = as_accumulations(ir_, id);
        const auto has_one_element = [&](const Accumulation& accumulation) {
            return std::ranges::all_of(widen_coordinates(*ir_[accumulation.store].as<Store>()),
                                       [](Expr e) { return !e->type.is_vector(); });
        };
        if (!accumulations || !std::ranges::all_of(*accumulations, has_one_element)) {
            return one_lane_at_a_time(id, accumulations
                                              ? "where lanes may update the same element"
                                              : "where its update is no plain sum, product, min, max or logic");
        }
        return reduce(id, *accumulations, contended);
    }

    bool has_distinct_lanes(StmtId atomic) {
        std::vector<const Store*> stores;
        for_each_stmt(ir_, atomic, [&](StmtId id) {
            if (const auto* store = ir_[id].as<Store>()) {
                stores.push_back(store);
            }
        });
        const auto is_alike = [&](const Store* store) { return store->coordinates == stores.front()->coordinates; };
        const auto advances = [](Expr e) { return e->op == Op::Ramp && as_int(e->args[1]).value_or(0) != 0; };
        return !stores.empty() && std::ranges::all_of(stores, is_alike) &&
               std::ranges::any_of(widen_coordinates(*stores.front()), advances);
    }

    /// Combines the terms of all lanes first, so that each element is updated once.
    StmtId reduce(StmtId atomic, const std::vector<Accumulation>& accumulations, bool contended) {
        std::vector<StmtId> body;
        std::vector<StmtId> stores;
        for (const auto& [id, op, term] : accumulations) {
            Expr terms = broadcast((*this)(term), lanes_);
            if (masks_.lanes) {
                terms = select(masks_.lanes, terms, ir_.constant(identity_of(op, term->type)));
            }
            Expr total = across_lanes(op, terms);
            if (contended && !total->args.empty()) {
                const VarId var = ir_.define("total", VarRole::Snapshot, total);
                body.push_back(ir_.add(after(id), Let{var, total}));
                total = ir_.var(var);
            }
            const BufferId buffer = ir_[id].as<Store>()->buffer;
            const std::vector<Expr> coordinates = widen_coordinates(*ir_[id].as<Store>());
            const Expr sum = binary(op, load(ir_, buffer, coordinates), total);
            stores.push_back(ir_.add(after(id), Store{buffer, coordinates, sum, {}, rewrite_all(witness_of(ir_[id]))}));
        }
        body.push_back(ir_.add(after(atomic), Atomic{ir_.block(after(atomic), stores)}));
        return ir_.block(after(atomic), body);
    }

    StmtId one_lane_at_a_time(StmtId id, std::string_view where) {
        fallback_ = fallback_.empty() ? where : fallback_;
        if (remembers_) {
            forgot_ = true;
            return {};
        }
        for (If guard : std::views::reverse(masks_.guards)) {
            guard.then = id;
            drop_stray_witness(ir_, guard);
            id = ir_.add(after(id), std::move(guard));
        }
        // The result no longer depends on the vector loop, so it only needs the new names of what is around it.
        return renamed(lane_by_lane(ir_, loop_, id, lets_));
    }

    StmtId renamed(StmtId serial) {
        in_one_lane_ = true;
        const StmtId result = (*this)(serial);
        in_one_lane_ = false;
        return result;
    }

    Lowering& cx_;
    PlaceId place_;
    const For& loop_;
    int lanes_;
    Dependence varies_;
    bool in_tail_;
    std::string_view fallback_;
    /// The lets in scope that differ between lanes.
    std::vector<VarId> lets_;
    Masks masks_;
    bool in_one_lane_ = false;
    /// Whether a statement around this one is `remembering`, and whether that has failed.
    bool remembers_ = false;
    bool forgot_ = false;
};

} // namespace

Widened widen(Lowering& cx, StmtId loop, StmtId body, bool in_tail) {
    Widener widener(cx, loop, in_tail);
    const StmtId result = widener(body);
    return {result, widener.fallback()};
}

} // namespace lw
