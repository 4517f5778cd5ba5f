#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/stmt_rewriter.h"
#include "engine/lower/loops/steady_range.h"
#include "engine/lower/passes.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

namespace lw {
namespace {

/// Finds the turns of a loop outside which it does nothing, because all its work stands behind guards.
class LiveTurnFinder {
public:
    /// `lanes` are the variables of the vector loops around it, all of whose lanes must agree on the range.
    LiveTurnFinder(const Ir& ir, const For& loop, std::vector<VarId> lanes)
        : ir_(ir), var_(loop.var), others_(std::move(lanes)) {
        follow(loop.body);
    }

    const Interval& turns() const { return turns_; }

private:
    void follow(StmtId id) {
        const Stmt& stmt = ir_[id];
        if (const auto* block = stmt.as<Block>()) {
            follow_block(*block);
        } else if (const auto* loop = stmt.as<For>()) {
            others_.push_back(loop->var);
            follow(loop->body);
        } else if (const auto* branch = stmt.as<If>(); branch && !branch->otherwise) {
            require(open(branch->condition), true);
            follow(branch->then);
        }
    }

    void follow_block(const Block& block) {
        std::vector<StmtId> work;
        for (const StmtId stmt : block.body) {
            if (const auto* let = ir_[stmt].as<Let>()) {
                lets_.insert(let->var);
            } else {
                work.push_back(stmt);
            }
        }
        if (work.size() == 1) {
            follow(work.front());
        }
    }

    Expr open(Expr e) const {
        return Opener([this](VarId var) { return lets_.contains(var); })(e);
    }

    void require(Expr condition, bool value) {
        if (condition->op == Op::Not) {
            require(condition->args[0], !value);
        } else if (condition->op == (value ? Op::And : Op::Or)) {
            require(condition->args[0], value);
            require(condition->args[1], value);
        } else if (condition->args.size() == 2 && std::ranges::all_of(condition->args, is_index)) {
            const Expr difference = condition->args[0] - condition->args[1];
            if (condition->op == (value ? Op::Equal : Op::NotEqual)) {
                require_at_most_zero(difference);
                require_at_most_zero(difference * -1);
            } else if (condition->op == Op::Less || condition->op == Op::LessEqual) {
                const Expr excess = difference + (condition->op == Op::Less ? 1 : 0);
                require_at_most_zero(value ? excess : excess * -1 + 1);
            }
        }
    }

    /// Cuts off the end of the loop in which the excess is sure to be above zero.
    void require_at_most_zero(Expr excess) {
        for (const VarId var : std::views::reverse(others_)) {
            const Interval range = ir_[var].range;
            excess = IntervalFinder({{var, {open(range.min), open(range.max)}}})(excess).min;
            if (!excess) {
                return;
            }
        }
        const auto dead = narrowed({}, var_, expand_sums(excess * -1 + 1));
        if (!dead || dead->provided || bool(dead->turns.min) == bool(dead->turns.max)) {
            return;
        }
        if (const Expr from = dead->turns.min) {
            turns_.max = turns_.max ? min(turns_.max, from - 1) : from - 1;
        } else {
            turns_.min = turns_.min ? max(turns_.min, dead->turns.max + 1) : dead->turns.max + 1;
        }
    }

    const Ir& ir_;
    VarId var_;
    /// The variables of the loops whose every turn must be idle, outermost first.
    std::vector<VarId> others_;
    std::unordered_set<VarId> lets_;
    Interval turns_;
};

class LoopTrimmer : public StmtRewriter {
public:
    explicit LoopTrimmer(Lowering& cx) : StmtRewriter(cx.ir), cx_(cx) {}

private:
    StmtId rewrite(StmtId id) override {
        const auto* loop = ir_[id].as<For>();
        if (loop && loop->kind == LoopKind::Vector) {
            lanes_.push_back(loop->var);
            const StmtId result = copy(id);
            lanes_.pop_back();
            return result;
        }
        const Place& place = cx_.place(ir_[id].site.place);
        if (!loop || loop->kind == LoopKind::Unrolled || is_gpu(loop->kind) || place.kind != PlaceKind::Loop ||
            cx_.pipeline.stages[place.stage].conditions.empty()) {
            return copy(id);
        }
        StmtRewriter& self = *this;
        const Interval live = LiveTurnFinder(ir_, *loop, lanes_).turns();
        Interval turns = to_interval({self(loop->min), self(loop->extent)});
        turns.min = live.min ? max(turns.min, self(live.min)) : turns.min;
        turns.max = live.max ? min(turns.max, self(live.max)) : turns.max;
        return copy_loop(id, {loop->var, turns.min, turns.max - turns.min + 1, loop->kind, {}, loop->part});
    }

    Lowering& cx_;
    std::vector<VarId> lanes_;
};

} // namespace

StmtId trim_loops(Lowering& cx, StmtId program) {
    const auto has_where = [](const Stage& stage) { return !stage.conditions.empty(); };
    return std::ranges::any_of(cx.pipeline.stages, has_where) ? LoopTrimmer(cx).program(program) : program;
}

} // namespace lw
