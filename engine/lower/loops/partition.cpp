#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/prove.h"
#include "engine/ir/stmt_rewriter.h"
#include "engine/lower/gpu/gpu_loops.h"
#include "engine/lower/loops/steady_state.h"
#include "engine/lower/passes.h"

#include <algorithm>
#include <array>
#include <unordered_set>

namespace lw {
namespace {

constexpr int most_copies = 2;

class Partitioner : public StmtRewriter {
public:
    explicit Partitioner(Lowering& cx) : StmtRewriter(cx.ir), cx_(cx), has_kernels_(launches_kernels(cx)) {}

    void report_unpartitioned() {
        for (PlaceId id{0}; id.index < cx_.result.tree.size(); id.index++) {
            const Place& loop = cx_.place(id);
            if (loop.partition != Partition::Always || partitioned_.contains(id)) {
                continue;
            }
            if (is_on_device(cx_, id)) {
                cx_.decline(loop.func, {},
                            fmt::format("'{}' is not partitioned along '{}': the threads of a kernel stay in step",
                                        cx_.pipeline.name_of(loop.stage), ir_[loop.name].name));
                continue;
            }
            const std::string reason =
                fmt::format("'{}' is not partitioned along '{}', although it says Partition::Always: the loop has no "
                            "clamp, guard or tail that a range of its turns could do without",
                            cx_.pipeline.name_of(loop.stage), ir_[loop.name].name);
            cx_.decline(loop.func, {}, reason);
            cx_.diagnostics.warning(ir_.span(loop.origin), "{}", reason).note({}, "Halide refuses this");
        }
    }

private:
    Expr rewrite(Expr e) override {
        if (const auto choice = choices_.find(e); choice != choices_.end()) {
            return (*this)(choice->second);
        }
        return e->op == Op::Likely ? (*this)(e->args[0]) : copy(e);
    }

    StmtId rewrite(StmtId stmt) override {
        const auto* loop = ir_[stmt].as<For>();
        if (!loop) {
            return copy(stmt);
        }
        cx_.check_budget(ir_[stmt].site.origin);
        if (loop->kind == LoopKind::Vector) {
            lanes_.push_back(loop->var);
            const StmtId result = copy(stmt);
            lanes_.pop_back();
            return result;
        }
        if (is_gpu(loop->kind)) {
            const size_t outer = threads_.size();
            if (is_thread_loop(loop->kind)) {
                threads_.push_back(loop->var);
            }
            const StmtId result = copy(stmt);
            threads_.resize(outer);
            return result;
        }
        const bool is_forced = cx_.place(ir_[stmt].site.place).partition == Partition::Always;
        const bool waits = !threads_.empty() && contains<Barrier>(ir_, stmt);
        if (!is_forced && (copies_left_ <= 0 || waits || (has_kernels_ && contains<Kernel>(ir_, stmt)))) {
            return copy(stmt);
        }
        const bool is_central = copies_left_ == most_copies && !has_kernels_;
        const SteadyState state = find_steady_state(cx_, stmt, lanes_, is_central ? &choices_ : nullptr);
        const bool is_ruled_out = (waits || !is_forced) && would_part_threads(*loop, state);
        return state.choices.empty() || is_ruled_out ? copy(stmt) : partition(stmt, state);
    }

    /// Threads that run in step would all sit through the edges of each, and would miss each other at a barrier.
    bool would_part_threads(const For& loop, const SteadyState& state) const {
        const auto differs = [&](Expr e) {
            return e && std::ranges::any_of(threads_, [&](VarId thread) { return Dependence(thread)(e); });
        };
        const SteadyRange& range = state.range;
        return std::ranges::any_of(std::array{loop.min, loop.extent, range.turns.min, range.turns.max, range.provided},
                                   differs);
    }

    StmtId partition(StmtId stmt, const SteadyState& state) {
        StmtRewriter& self = *this;
        const For& loop = *ir_[stmt].as<For>();
        const Expr first = self(loop.min);
        const Expr end = first + self(loop.extent);
        std::vector<StmtId> parts;
        const auto [low, high] = state.range.turns;
        const Expr steady_first = low ? name(stmt, "first", min(max(self(low), first), max(end, first)), parts) : first;
        Expr steady_end = high ? max(min(self(high) + 1, end), steady_first) : max(end, steady_first);
        if (state.range.provided) {
            steady_end = select(self(state.range.provided), steady_end, steady_first);
        }
        steady_end = name(stmt, "end", steady_end, parts);
        if (proves_at_most(steady_end, steady_first)) {
            return copy(stmt);
        }
        partitioned_.insert(ir_[stmt].site.place);
        if (loop.kind == LoopKind::Parallel) {
            parts.push_back(branching_loop(stmt, state, {first, end - first}, {steady_first, steady_end - 1}));
            return ir_.block(after(stmt), parts);
        }
        const auto part = [&](Expr from, Expr to, LoopPart kind) {
            return proves_at_most(to, from) ? StmtId()
                                            : copy_loop(stmt, {loop.var, from, to - from, loop.kind, {}, kind});
        };
        parts.push_back(at_edge(state, [&] { return part(first, steady_first, LoopPart::LeadingEdge); }));
        parts.push_back(in_steady_state(state, [&] { return part(steady_first, steady_end, LoopPart::Steady); }));
        parts.push_back(at_edge(state, [&] { return part(steady_end, end, LoopPart::Tail); }));
        return ir_.block(after(stmt), parts);
    }

    /// Three parallel loops would each wait for their slowest task, so one loop chooses in every turn instead.
    StmtId branching_loop(StmtId stmt, const SteadyState& state, const Range& range, const Interval& steady) {
        const For& loop = *ir_[stmt].as<For>();
        const VarId var = renew(loop.var, {}, to_interval(range));
        const Expr turn = ir_.var(var);
        bind(loop.var, turn);
        const auto body = [&] { return ir_.block(after(loop.body), {(*this)(loop.body)}); };
        const StmtId steady_body = in_steady_state(state, body);
        const StmtId branch = ir_.add(after(stmt), If{both(less_equal(steady.min, turn), less_equal(turn, steady.max)),
                                                      steady_body, at_edge(state, body)});
        return ir_.add(after(stmt), For{var, range.min, range.extent, loop.kind, ir_.block(after(stmt), {branch})});
    }

    Expr name(StmtId stmt, std::string_view end, Expr value, std::vector<StmtId>& lets) {
        if (const auto constant = constant_value(value)) {
            return ir_.index(*constant);
        }
        const Variable& loop = ir_[ir_[stmt].as<For>()->var];
        const VarId var = ir_.add({fmt::format("{}.steady.{}", loop.name, end),
                                   Type::index(),
                                   VarRole::Bound,
                                   loop.origin,
                                   value,
                                   {},
                                   loop.func,
                                   loop.stage});
        lets.push_back(ir_.add(after(stmt), Let{var, value}));
        return ir_.var(var);
    }

    StmtId in_steady_state(const SteadyState& state, const std::function<StmtId()>& make) {
        const auto outer = choices_;
        choices_.insert(state.choices.begin(), state.choices.end());
        forget();
        const StmtId result = make();
        choices_ = outer;
        forget();
        return result;
    }

    /// Partitioning inside edges multiplies the code. A guarded tail can be a good part of the work, so it gets one
    /// more level; the border of an image gets none.
    StmtId at_edge(const SteadyState& state, const std::function<StmtId()>& make) {
        const int outer = std::exchange(copies_left_, state.drops_guard ? copies_left_ - 1 : 0);
        const StmtId result = make();
        copies_left_ = outer;
        return result;
    }

    Lowering& cx_;
    bool has_kernels_;
    std::vector<VarId> threads_;
    std::unordered_map<Expr, Expr> choices_;
    std::vector<VarId> lanes_;
    std::unordered_set<PlaceId> partitioned_;
    int copies_left_ = most_copies;
};

} // namespace

StmtId partition_loops(Lowering& cx, StmtId program) {
    Partitioner partitioner(cx);
    const StmtId result = partitioner.program(program);
    partitioner.report_unpartitioned();
    return result;
}

} // namespace lw
