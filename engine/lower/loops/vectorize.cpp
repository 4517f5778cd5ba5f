#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/stmt_rewriter.h"
#include "engine/lower/loops/lanes.h"
#include "engine/lower/passes.h"

#include <algorithm>

namespace lw {
namespace {

/// A guard that lets the first few lanes through and stops the rest.
struct PrefixGuard {
    Expr any;
    Expr all;
};

std::optional<PrefixGuard> as_prefix(Expr condition) {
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
    return PrefixGuard{less_equal(base, limit), less_equal(base + stride * (condition->type.lanes - 1), limit)};
}

/// Runs the lanes of one vector loop in step, statement by statement.
class Widener : public StmtRewriter {
public:
    Widener(Ir& ir, const For& loop, bool in_tail)
        : StmtRewriter(ir), loop_(loop), lanes_(static_cast<int>(*as_int(loop.extent))), varies_(loop.var),
          in_tail_(in_tail) {
        bind(loop.var, ramp(loop.min, ir.index(1), lanes_));
    }

    /// Whether some statement runs lane by lane in every turn.
    bool fell_back() const { return fell_back_; }

private:
    Expr rewrite(Expr e) override {
        const Expr wide = copy(e);
        if (!mask_ || e->op != Op::Load || wide->op != Op::Load || !wide->type.is_vector()) {
            return wide;
        }
        std::vector<Expr> args(wide->args.begin(), wide->args.end());
        args.push_back(mask_);
        return ir_.make(Op::MaskedLoad, wide->type, args, wide->payload);
    }

    StmtId rewrite(StmtId id) override {
        const Stmt& stmt = ir_[id];
        if (stmt.as<Block>()) {
            const size_t outer = lets_.size();
            const StmtId result = copy(id);
            lets_.resize(outer);
            return result;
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
        fell_back_ |= stmt.as<For>() != nullptr;
        return one_lane_at_a_time(id);
    }

    /// The name goes to the first lane, so that the code reads `f[x :8, y]`.
    StmtId widen_let(StmtId id, const Let& let) {
        lets_.push_back(let.var);
        const Expr value = (*this)(let.value);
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

    StmtId widen_store(StmtId id, const Store& store) {
        std::vector<Expr> coordinates = rewrite_all(store.coordinates);
        for (Expr& coordinate : coordinates) {
            coordinate = coordinate->op == Op::Broadcast ? coordinate->args[0] : coordinate;
        }
        return ir_.add(after(id), Store{store.buffer, coordinates, broadcast((*this)(store.value), lanes_), mask_});
    }

    StmtId widen_branch(StmtId id, const If& branch) {
        const Expr condition = (*this)(branch.condition);
        if (!condition->type.is_vector() || condition->op == Op::Broadcast) {
            const Expr uniform = condition->type.is_vector() ? condition->args[0] : condition;
            const StmtId then = (*this)(branch.then);
            return choose(id, uniform, then, (*this)(branch.otherwise));
        }
        const auto guard = branch.otherwise ? std::nullopt : as_prefix(condition);
        if (!guard) {
            fell_back_ |= !in_tail_;
            return one_lane_at_a_time(id);
        }
        if (suits_masks(branch.then)) {
            return choose(id, guard->any, under_mask(branch, condition), {});
        }
        if (in_tail_) {
            return one_lane_at_a_time(id);
        }
        const StmtId whole_vector = (*this)(branch.then);
        return choose(id, guard->all, whole_vector, one_lane_at_a_time(id));
    }

    /// Most processors mask only elements of 32 bits or more. For narrower ones a serial loop is less code and as fast.
    bool suits_masks(StmtId root) {
        bool suits = true;
        for_each_stmt(ir_, root, [&](StmtId id) {
            if (const auto* store = ir_[id].as<Store>()) {
                suits &= store->value->type.bits >= 32;
                for_each_node(operands(ir_[id]),
                              [&](Expr e) { suits &= !e->is_load() || e->type.bits >= 32 || !varies_(e); });
            }
        });
        return suits;
    }

    StmtId under_mask(const If& branch, Expr condition) {
        const Expr outer = std::exchange(mask_, mask_ ? both(mask_, condition) : condition);
        guards_.push_back(branch.condition);
        forget();
        const StmtId result = (*this)(branch.then);
        guards_.pop_back();
        mask_ = outer;
        forget();
        return result;
    }

    StmtId one_lane_at_a_time(StmtId id) {
        for (const Expr guard : guards_) {
            id = ir_.add(after(id), If{guard, id});
        }
        // The result no longer depends on the vector loop, so rewriting it only renames what is around it.
        return (*this)(lane_by_lane(ir_, loop_, id, lets_));
    }

    const For& loop_;
    int lanes_;
    Dependence varies_;
    bool in_tail_;
    bool fell_back_ = false;
    /// The lets in scope that differ between lanes.
    std::vector<VarId> lets_;
    /// The guards that are in force as a mask, as they were before widening, and that mask.
    std::vector<Expr> guards_;
    Expr mask_;
};

StmtId vectorize(Lowering& cx, StmtId id, bool in_tail) {
    const Stmt& stmt = cx.ir[id];
    const auto* loop = stmt.as<For>();
    if (!loop || loop->kind != LoopKind::Vector) {
        in_tail |= loop && loop->part == LoopPart::Tail;
        return map_children(cx.ir, id, stmt.node, [&](StmtId child) { return vectorize(cx, child, in_tail); });
    }
    cx.check_budget(stmt.site.origin);
    const OriginScope scope(cx.ir, stmt.site.origin);
    const Place& place = cx.place(stmt.site.place);
    const auto decline = [&](std::string_view reason) {
        const auto& loops = cx.pipeline.stages[place.stage].order.loops;
        cx.decline(place.func, std::ranges::find(loops, place.name, &LoopOrder::Loop::var)->marked_by,
                   fmt::format("'{}' runs '{}' lane by lane {}", cx.pipeline.name_of(place.stage),
                               cx.ir[place.name].name, reason));
    };
    const StmtId body = separate_lanes(cx.ir, *loop);
    if (!body) {
        decline("because each lane needs storage of a different size");
        For serial = *loop;
        serial.kind = LoopKind::Serial;
        return map_children(cx.ir, id, serial, std::identity());
    }
    Widener widener(cx.ir, *loop, in_tail);
    const StmtId result = widener(body);
    if (widener.fell_back()) {
        decline("where a guard or a loop's extent differs between lanes");
    }
    return cx.ir.block(stmt.site, {result});
}

} // namespace

StmtId vectorize_loops(Lowering& cx, StmtId program) {
    return vectorize(cx, program, false);
}

} // namespace lw
