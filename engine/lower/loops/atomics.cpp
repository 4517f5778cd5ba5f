#include "engine/lower/loops/atomics.h"

#include "engine/ir/operators.h"
#include "engine/ir/reduction.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/gpu/gpu_loops.h"
#include "engine/lower/passes.h"

#include <algorithm>
#include <limits>
#include <set>

namespace lw {
namespace {

/// Takes `old + a - b` apart into `old` and `a - b`, and likewise for the other operators.
class AccumulationMatcher {
public:
    AccumulationMatcher(Ir& ir, const std::set<BufferId>& written, Expr old, Op op)
        : ir_(ir), written_(written), old_(old), op_(op) {}

    /// Gives nothing if `e` has another form.
    Expr term_of(Expr e) const {
        if (e == old_) {
            return ir_.constant(identity_of(op_, e->type));
        }
        const bool subtracts = op_ == Op::Add && e->op == Op::Sub;
        if (e->op != op_ && !subtracts) {
            return {};
        }
        const int side = is_independent(e->args[1]) ? 0 : 1;
        const Expr other = e->args[1 - side];
        if (!is_independent(other) || (subtracts && side == 1)) {
            return {};
        }
        if (e->args[side] == old_ && !subtracts) {
            return other;
        }
        const Expr inner = term_of(e->args[side]);
        return inner ? binary(e->op, inner, other) : Expr();
    }

    bool is_independent(Expr e) const {
        bool reads = false;
        for_each_node(e, [&](Expr node) { reads |= node->is_load() && written_.contains(node->buffer()); });
        return !reads;
    }

private:
    Ir& ir_;
    const std::set<BufferId>& written_;
    Expr old_;
    Op op_;
};

/// In a kernel, the loops whose turns would meet in an Atomic of several Stores have been made serial.
bool is_needed(const Lowering& cx, StmtId atomic) {
    int stores = 0;
    for_each_stmt(cx.ir, atomic, [&](StmtId id) { stores += cx.ir[id].as<Store>() ? 1 : 0; });
    return is_contended(cx, atomic) && (stores == 1 || !is_on_device(cx, cx.ir[atomic].site.place));
}

} // namespace

bool turns_may_meet(const Lowering& cx, StmtId atomic, PlaceId loop) {
    const PlaceId point = cx.ir[atomic].site.place;
    // A Func is stored inside the parallel and vector loops of its consumers.
    for (PlaceId at = point; at != loop; at = cx.place(at).parent) {
        if (cx.place(at).kind == PlaceKind::Production) {
            return false;
        }
    }
    const auto& loops = cx.pipeline.stages[cx.place(point).stage].order.loops;
    const auto own = std::ranges::find(loops, cx.place(loop).name, &LoopOrder::Loop::var);
    return own == loops.end() || own->ordered;
}

bool is_contended(const Lowering& cx, StmtId atomic) {
    for (PlaceId at = cx.ir[atomic].site.place; at; at = cx.place(at).parent) {
        if (is_concurrent(cx.place(at).loop_kind) && turns_may_meet(cx, atomic, at)) {
            return true;
        }
    }
    return false;
}

std::optional<std::vector<Accumulation>> as_accumulations(Ir& ir, StmtId atomic) {
    std::set<VarId> lets;
    std::set<BufferId> written;
    std::vector<Accumulation> found;
    bool is_plain = true;
    for_each_stmt(ir, ir[atomic].as<Atomic>()->body, [&](StmtId id) {
        if (const auto* let = ir[id].as<Let>()) {
            lets.insert(let->var);
        } else if (const auto* store = ir[id].as<Store>()) {
            is_plain &= written.insert(store->buffer).second;
            found.push_back({id});
        } else {
            is_plain &= ir[id].as<Block>() != nullptr;
        }
    });
    Opener open([&](VarId var) { return lets.contains(var); });
    for (Accumulation& accumulation : found) {
        Store store = *ir[accumulation.store].as<Store>();
        std::ranges::transform(store.coordinates, store.coordinates.begin(), std::ref(open));
        std::ranges::transform(store.witness, store.witness.begin(), std::ref(open));
        store.value = open(store.value);
        accumulation.op = store.value->op == Op::Sub ? Op::Add : store.value->op;
        if (!is_plain || !can_reduce(accumulation.op)) {
            return {};
        }
        const AccumulationMatcher matcher(ir, written, load(ir, store.buffer, store.coordinates), accumulation.op);
        accumulation.term = matcher.term_of(store.value);
        const auto is_independent = [&](Expr e) { return matcher.is_independent(e); };
        if (!accumulation.term || !std::ranges::all_of(store.coordinates, is_independent)) {
            return {};
        }
        accumulation.store = ir.add(ir[accumulation.store].site, std::move(store));
    }
    return found;
}

StmtId drop_needless_atomics(Lowering& cx, StmtId program) {
    const auto is_atomic = [](const Stage& stage) { return bool(stage.atomic_by); };
    if (std::ranges::none_of(cx.pipeline.stages, is_atomic)) {
        return program;
    }
    const std::function<StmtId(StmtId)> drop = [&](StmtId id) {
        const auto* atomic = cx.ir[id].as<Atomic>();
        return atomic && !is_needed(cx, id) ? atomic->body : map_children(cx.ir, id, cx.ir[id].node, drop);
    };
    return drop(program);
}

} // namespace lw
