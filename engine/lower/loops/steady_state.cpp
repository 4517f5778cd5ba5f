#include "engine/lower/loops/steady_state.h"

#include "engine/ir/interval.h"
#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

namespace lw {
namespace {

/// Vector, unrolled and short loops are not partitioned, nor those that the schedule has no name for. The loop around
/// them allows for all their turns.
bool is_short(const Lowering& cx, StmtId stmt) {
    const For& loop = *cx.ir[stmt].as<For>();
    const Place& place = cx.place(cx.ir[stmt].site.place);
    if (loop.kind == LoopKind::Vector || loop.kind == LoopKind::Unrolled || place.kind != PlaceKind::Loop) {
        return true;
    }
    // The taps of a filter are few beside the image, even where they are many for a loop.
    const int64_t few_turns = cx.ir[place.name].role == VarRole::Reduction ? 32 : 8;
    return loop.kind == LoopKind::Serial && place.partition != Partition::Always &&
           as_int(loop.extent).value_or(few_turns + 1) <= few_turns;
}

/// Writes an expression as it is in the steady state, in terms of loop variables and of what is known outside.
class SteadyForm : public ExprRewriter {
public:
    SteadyForm(const std::unordered_set<VarId>& lets, const SteadyState& state) : lets_(lets), state_(state) {}

private:
    Expr rewrite(Expr e) override {
        if (const auto choice = state_.choices.find(e); choice != state_.choices.end()) {
            return (*this)(choice->second);
        }
        return e->op == Op::Var && lets_.contains(e->var()) ? (*this)((*e->ir)[e->var()].definition)
                                                            : rewrite_operands(e);
    }

    const std::unordered_set<VarId>& lets_;
    const SteadyState& state_;
};

/// Halide partitions only where the source says `likely`. Here the side of a min or max that moves with the loop is
/// taken to be the likely one, so a clamp that the user wrote by hand goes too.
class SteadyStateFinder {
public:
    SteadyStateFinder(const Lowering& cx, StmtId loop, const std::vector<VarId>& lanes,
                      const std::unordered_map<Expr, Expr>* decided)
        : cx_(cx), ir_(cx.ir), loop_(*ir_[loop].as<For>()), lanes_(lanes), decided_(decided), varies_(loop_.var),
          is_forced_(cx.place(ir_[loop].site.place).partition == Partition::Always) {
        for_each_stmt(ir_, loop_.body,
                      [&](StmtId stmt) { is_innermost_ &= !ir_[stmt].as<For>() || is_short(cx, stmt); });
    }

    SteadyState find() {
        visit(loop_.body);
        return std::move(state_);
    }

private:
    void visit(StmtId id) {
        const Stmt& stmt = ir_[id];
        if (const auto* let = stmt.as<Let>()) {
            lets_.insert(let->var);
            if (ir_[let->var].role == VarRole::Coordinate) {
                visit_coordinate(let->value);
            }
        } else if (const auto* branch = stmt.as<If>()) {
            if (is_worthwhile(branch->condition, true) && assume(branch->condition, true)) {
                state_.choices[branch->condition] = ir_.constant(Type::boolean(), 1);
                state_.drops_guard = true;
            }
        } else if (const auto* store = stmt.as<Store>()) {
            std::ranges::for_each(store->coordinates, [&](Expr coordinate) { visit_coordinate(coordinate); });
        }
        visit_values(stmt);
        const auto* loop = stmt.as<For>();
        if (loop) {
            inner_.push_back(id);
        }
        for (const StmtId child : children(stmt)) {
            visit(child);
        }
        if (loop) {
            inner_.pop_back();
        }
    }

    void visit_values(const Stmt& stmt) {
        for_each_node(operands(stmt), [&](Expr e) {
            if (e->is_load()) {
                std::ranges::for_each(e->args, [&](Expr coordinate) { visit_coordinate(coordinate); });
            } else if (e->op == Op::Select) {
                visit_select(e);
            }
        });
    }

    void visit_select(Expr e) {
        const bool then_is_likely = e->args[1]->op == Op::Likely;
        if (then_is_likely != (e->args[2]->op == Op::Likely) &&
            (is_worthwhile(e->args[0], true) || (is_undecided(e) && is_tile_edge(e->args[0]))) &&
            assume(e->args[0], then_is_likely)) {
            state_.choices[e] = e->args[then_is_likely ? 1 : 2];
        }
    }

    void visit_coordinate(Expr e) {
        if (e->args.empty() || e->is_load() || (!varies_(e) && !is_tile_edge(e)) || !seen_.insert(e).second) {
            return;
        }
        if (!varies_(e) && !is_undecided(e)) {
            visit_coordinate(decided_->at(e));
            return;
        }
        // The side of a select that only the edges take, such as a mirror's, must not narrow the steady state.
        if (const auto choice = state_.choices.find(e); choice != state_.choices.end()) {
            visit_coordinate(choice->second);
            return;
        }
        std::ranges::for_each(e->args, [&](Expr arg) { visit_coordinate(arg); });
        const auto moves = [&](Expr side) { return varies_(e) ? varies_(side) : is_tile_edge(side); };
        if ((e->op != Op::Min && e->op != Op::Max) || !is_index(e) || moves(e->args[0]) == moves(e->args[1])) {
            return;
        }
        const Expr moving = e->args[moves(e->args[0]) ? 0 : 1];
        const Expr fixed = e->args[moves(e->args[0]) ? 1 : 0];
        if ((!varies_(e) || is_worthwhile(e, false)) &&
            assume_at_most(e->op == Op::Min ? moving - fixed : fixed - moving)) {
            state_.choices[e] = moving;
        }
    }

    bool is_undecided(Expr e) const { return decided_ && !decided_->contains(e); }

    /// Whether it differs between lanes but not between the turns of any long loop from here inwards. A fused loop of
    /// tiles has no range of turns that is away from the edges, so the rows of each tile must ask.
    bool is_tile_edge(Expr e) {
        if (!decided_ || varies_(e)) {
            return false;
        }
        bool has_lanes = false;
        for (const StmtId stmt : inner_) {
            const For& inner = *ir_[stmt].as<For>();
            if (dependences_.try_emplace(inner.var, inner.var).first->second(e)) {
                if (!is_short(cx_, stmt)) {
                    return false;
                }
                has_lanes |= inner.kind == LoopKind::Vector;
            }
        }
        return has_lanes;
    }

    /// Whether this loop is the one to decide `e`, and `e` would otherwise cost something in an innermost loop.
    bool is_worthwhile(Expr e, bool is_condition) {
        if (is_forced_) {
            return varies_(e);
        }
        bool costs = is_innermost_;
        bool has_long_loop_inside = false;
        for (const StmtId stmt : std::views::reverse(inner_)) {
            const For& inner = *ir_[stmt].as<For>();
            const bool is_long = !is_short(cx_, stmt);
            if (Dependence(inner.var)(e)) {
                if (is_long) {
                    return false;
                }
                // Once a loop is unrolled, a clamp of its variable can be hoisted.
                const bool is_hoisted = inner.kind == LoopKind::Unrolled ? !is_condition : has_long_loop_inside;
                costs |= inner.kind == LoopKind::Vector || !is_hoisted;
            }
            has_long_loop_inside |= is_long;
        }
        return costs && varies_(e);
    }

    /// Narrows the steady state to turns in which the condition has this value, or changes nothing.
    bool assume(Expr condition, bool value) {
        if (condition->op == Op::Not) {
            return assume(condition->args[0], !value);
        }
        if (condition->op == (value ? Op::And : Op::Or)) {
            const SteadyRange before = state_.range;
            const bool holds = assume(condition->args[0], value) && assume(condition->args[1], value);
            state_.range = holds ? state_.range : before;
            return holds;
        }
        if ((condition->op != Op::Less && condition->op != Op::LessEqual) ||
            !std::ranges::all_of(condition->args, is_index)) {
            return false;
        }
        const Expr excess = condition->args[0] - condition->args[1] + (condition->op == Op::Less ? 1 : 0);
        return assume_at_most(value ? excess : excess * -1 + 1);
    }

    bool assume_at_most(Expr excess) {
        SteadyForm steady(lets_, state_);
        excess = steady(excess);
        // What is in memory may change from turn to turn.
        if (excess->reads_memory) {
            return false;
        }
        std::vector<VarId> others = lanes_;
        std::ranges::transform(inner_, std::back_inserter(others),
                               [&](StmtId stmt) { return ir_[stmt].as<For>()->var; });
        for (const VarId var : std::views::reverse(others)) {
            const Interval range = ir_[var].range;
            excess = IntervalFinder({{var, {steady(range.min), steady(range.max)}}})(excess).max;
            if (!excess) {
                return false;
            }
        }
        const auto range = narrowed(state_.range, loop_.var, expand_sums(excess));
        state_.range = range.value_or(state_.range);
        return range.has_value();
    }

    const Lowering& cx_;
    Ir& ir_;
    const For& loop_;
    const std::vector<VarId>& lanes_;
    const std::unordered_map<Expr, Expr>* decided_;
    Dependence varies_;
    bool is_forced_;
    bool is_innermost_ = true;
    /// The loops between this one and the statement being visited.
    std::vector<StmtId> inner_;
    std::unordered_set<VarId> lets_;
    std::unordered_set<Expr> seen_;
    std::unordered_map<VarId, Dependence> dependences_;
    SteadyState state_;
};

} // namespace

SteadyState find_steady_state(const Lowering& cx, StmtId loop, const std::vector<VarId>& lanes,
                              const std::unordered_map<Expr, Expr>* decided) {
    const bool is_warm_up = cx.ir[loop].as<For>()->part == LoopPart::WarmUp;
    const bool is_forbidden = cx.place(cx.ir[loop].site.place).partition == Partition::Never;
    return is_warm_up || is_forbidden || is_short(cx, loop) ? SteadyState{}
                                                            : SteadyStateFinder(cx, loop, lanes, decided).find();
}

} // namespace lw
