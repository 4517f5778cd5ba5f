#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/prove.h"
#include "engine/ir/stmt_rewriter.h"
#include "engine/lower/gpu/gpu_loops.h"
#include "engine/lower/passes.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <set>

namespace lw {
namespace {

/// One axis of the launch, which stands for all the loops along it.
struct LaunchAxis {
    Site site;
    For loop;
};

/// The axes of blocks or of threads, innermost first, each as long as its longest loop.
class AxisFinder {
public:
    AxisFinder(Lowering& cx, StmtId kernel) : ir_(cx.ir), kernel_(kernel), bounds_(cx, kernel) {}

    std::vector<LaunchAxis> find(LoopKind kind) const {
        const auto counts = is_block_loop(kind) ? is_block_loop : is_thread_loop;
        std::vector<std::vector<StmtId>> loops(loop_depth(ir_, kernel_, counts));
        for_each_stmt(ir_, kernel_, [&](StmtId id) {
            if (const auto* loop = ir_[id].as<For>(); loop && counts(loop->kind)) {
                loops[loop_depth(ir_, loop->body, counts)].push_back(id);
            }
        });
        std::vector<LaunchAxis> axes;
        std::ranges::transform(loops, std::back_inserter(axes),
                               [&](const auto& along) { return covering(along, kind); });
        return axes.empty() ? std::vector{single(kind)} : axes;
    }

private:
    LaunchAxis covering(const std::vector<StmtId>& loops, LoopKind kind) const {
        // The last is the consumer's, and gives the name. The longest takes the blame if there are too many threads.
        Site site = site_after(ir_, loops.back());
        Expr extent;
        for (const StmtId id : std::views::reverse(loops)) {
            const Expr own = bounds_(ir_[id].as<For>()->extent, id).value;
            if (!extent || !proves_at_most(own, extent)) {
                extent = extent ? max(extent, own) : own;
                site.origin = ir_[id].site.origin;
            }
        }
        // What stands outside the loops of an axis needs its first turn, even if they are all empty.
        if (is_thread_loop(kind) && !proves_at_most(ir_.index(1), extent)) {
            extent = max(extent, ir_.index(1));
        }
        const For& last = *ir_[loops.back()].as<For>();
        Variable variable = ir_[last.var];
        variable.range = to_interval({ir_.index(0), extent});
        if (as_int(last.min) != 0) {
            variable.name += is_block_loop(kind) ? ".block" : ".thread";
        }
        const VarId var = variable.range == ir_[last.var].range ? last.var : ir_.add(std::move(variable));
        return {site, {var, ir_.index(0), extent, kind}};
    }

    LaunchAxis single(LoopKind kind) const {
        const Site& site = ir_[kernel_].site;
        const VarId var = ir_.add({.name = is_block_loop(kind) ? "block" : "thread",
                                   .role = VarRole::Loop,
                                   .origin = site.origin,
                                   .range = {ir_.index(0), ir_.index(0)}});
        return {site, {var, ir_.index(0), ir_.index(1), kind}};
    }

    Ir& ir_;
    StmtId kernel_;
    LaunchBounds bounds_;
};

/// Writes what one thread runs. A GPU loop becomes a guard, and so does an axis that a statement has no loop for. A
/// guard in which threads differ goes around the statements between the barriers, never around a barrier.
class ThreadFuser : public StmtRewriter {
public:
    ThreadFuser(Lowering& cx, StmtId kernel)
        : StmtRewriter(cx.ir), kernel_(kernel), blocks_(AxisFinder(cx, kernel).find(LoopKind::GpuBlock)),
          threads_(AxisFinder(cx, kernel).find(LoopKind::GpuThread)) {
        open_axes_ = static_cast<int>(threads_.size());
        for (const LaunchAxis& axis : threads_) {
            thread_dependences_.emplace_back(axis.loop.var);
        }
    }

    StmtId fuse() {
        const Site site = after(kernel_);
        std::vector<StmtId> body = children(ir_[ir_.block(site, {ir_[kernel_].as<Kernel>()->body})]);
        const auto first = std::ranges::find_if_not(body, [&](StmtId id) { return ir_[id].as<Allocate>() != nullptr; });
        const auto end = body.end() - (first - body.begin());
        std::for_each(body.begin(), first, [&](StmtId id) { shared_.insert(ir_[id].as<Allocate>()->buffer); });
        const StmtId work = (*this)(ir_.block(site, {first, end}));
        if (!work) {
            return {};
        }
        body.insert(body.erase(first, end), inside(threads_, work));
        return ir_.add(site, Kernel{inside(blocks_, ir_.block(site, body))});
    }

private:
    StmtId inside(const std::vector<LaunchAxis>& axes, StmtId body) {
        for (LaunchAxis axis : axes) {
            axis.loop.body = ir_.block(axis.site, {body});
            body = ir_.add(axis.site, axis.loop);
        }
        return body;
    }

    StmtId rewrite(StmtId id) override {
        const Stmt& stmt = ir_[id];
        if (stmt.as<Let>() || stmt.as<Barrier>()) {
            return copy(id);
        }
        const int outer_axes = open_axes_;
        const std::vector<Expr> outer_guards = guards_;
        close_axes(id);
        const std::vector<Expr> now = take_guards(id);
        StmtId result = rewrite_unguarded(id);
        for (const Expr guard : std::views::reverse(now)) {
            result = result ? ir_.add(after(id), If{guard, ir_.block(after(id), {result})}) : result;
        }
        open_axes_ = outer_axes;
        guards_ = outer_guards;
        return result;
    }

    /// Leaves a statement to the first thread along the axes that it has no loops for.
    void close_axes(StmtId id) {
        const int needed = open_axes_ > 0 ? loop_depth(ir_, id, is_thread_loop) : 0;
        while (open_axes_ > needed) {
            add_guard(equal(turn_of(threads_[--open_axes_]), ir_.index(0)));
        }
    }

    void add_guard(Expr condition) {
        if (as_int(condition) != 1) {
            guards_.push_back(condition);
        }
    }

    /// Those that may stand around a statement, joined where one cannot protect a load in the next.
    std::vector<Expr> take_guards(StmtId id) {
        const bool waits = !guards_.empty() && contains<Barrier>(ir_, id);
        std::vector<Expr> taken;
        for (const Expr guard : std::exchange(guards_, {})) {
            if (waits && differs_between_threads(guard)) {
                guards_.push_back(guard);
            } else if (taken.empty() || guard->reads_memory) {
                taken.push_back(guard);
            } else {
                taken.back() = both(taken.back(), guard);
            }
        }
        return taken;
    }

    StmtId rewrite_unguarded(StmtId id) {
        StmtRewriter& self = *this;
        const Stmt& stmt = ir_[id];
        if (const auto* store = stmt.as<Store>()) {
            return ir_.add(after(id), Store{store->buffer,
                                            coordinates(store->buffer, store->coordinates),
                                            self(store->value),
                                            {},
                                            rewrite_all(store->witness)});
        }
        if (stmt.as<Block>()) {
            return with_guards_joined(copy(with_snapshots_enclosed(id)));
        }
        const auto* loop = stmt.as<For>();
        if (loop && is_gpu(loop->kind)) {
            const bool is_block = is_block_loop(loop->kind);
            const LaunchAxis& axis =
                is_block ? blocks_[loop_depth(ir_, loop->body, is_block_loop)] : threads_[--open_axes_];
            return in_turn(id, turn_of(axis), axis.loop.extent);
        }
        const auto differs = [&](Expr e) { return differs_between_threads(self(e)); };
        if ((!loop && !stmt.as<If>()) || !contains<Barrier>(ir_, id) || std::ranges::none_of(operands(stmt), differs)) {
            return copy(id);
        }
        return loop ? in_step(id) : both_branches(id);
    }

    /// A Let takes no guard. So that only the threads which use a snapshot read it, it forms a Block with its uses.
    StmtId with_snapshots_enclosed(StmtId block) {
        if (guards_.empty() && open_axes_ == 0) {
            return block;
        }
        const std::vector<StmtId> old = children(ir_[block]);
        const auto involves_others = [&](StmtId id) {
            return contains<Barrier>(ir_, id) || loop_depth(ir_, id, is_thread_loop) > 0;
        };
        if (std::ranges::none_of(old, involves_others)) {
            return block;
        }
        std::vector<StmtId> body;
        for (auto first = old.begin(); first != old.end();) {
            const auto* let = ir_[*first].as<Let>();
            const bool is_snapshot = let && ir_[let->var].role == VarRole::Snapshot;
            const auto end = is_snapshot ? end_of_uses(first, old.end()) : first + 1;
            const bool encloses = end > first + 1 && std::none_of(first, end, involves_others);
            body.push_back(encloses ? ir_.add(ir_[*first].site, Block{{first, end}}) : *first);
            first = encloses ? end : first + 1;
        }
        return body.size() == old.size() ? block : ir_.add(ir_[block].site, Block{body});
    }

    using Position = std::vector<StmtId>::const_iterator;

    /// The end of the shortest run of statements from `first` whose Lets are not used after it.
    Position end_of_uses(Position first, Position limit) const {
        auto end = first + 1;
        for (; first != end; ++first) {
            const auto* let = ir_[*first].as<Let>();
            for (auto later = end; let && later != limit; ++later) {
                Dependence depends(let->var);
                for_each_stmt(ir_, *later, [&](StmtId id) {
                    end = std::ranges::any_of(operands(ir_[id]), std::ref(depends)) ? later + 1 : end;
                });
            }
        }
        return end;
    }

    /// The stages of one Func mostly leave out the same threads.
    StmtId with_guards_joined(StmtId block) {
        if (!block) {
            return block;
        }
        const auto guard_of = [&](StmtId id) {
            const auto* branch = ir_[id].as<If>();
            const bool is_plain = branch && !branch->otherwise && branch->masking == Masking::IfCheap;
            return is_plain && !branch->condition->reads_memory ? branch->condition : Expr();
        };
        std::vector<StmtId> body;
        for (const StmtId id : children(ir_[block])) {
            if (body.empty() || !guard_of(id) || guard_of(id) != guard_of(body.back())) {
                body.push_back(id);
                continue;
            }
            const Site& site = ir_[body.back()].site;
            const StmtId joined = ir_.block(site, {ir_[body.back()].as<If>()->then, ir_[id].as<If>()->then});
            If guard{guard_of(id), joined, {}, Masking::IfCheap, ir_[body.back()].as<If>()->witness};
            std::ranges::copy(ir_[id].as<If>()->witness, std::back_inserter(guard.witness));
            body.back() = ir_.add(site, std::move(guard));
        }
        return ir_.block(ir_[block].site, body);
    }

    /// The body of a loop in one of `turns` turns that count from zero, and of which it may have fewer.
    StmtId in_turn(StmtId id, Expr turn, Expr turns) {
        StmtRewriter& self = *this;
        const For& loop = *ir_[id].as<For>();
        const Expr extent = self(loop.extent);
        if (!proves_at_most(turns, extent)) {
            add_guard(less(turn, extent));
        }
        const Expr value = self(loop.min) + turn;
        StmtId let;
        if (value->args.empty()) {
            bind(loop.var, value);
        } else {
            Variable variable = ir_[loop.var];
            variable.role = VarRole::Coordinate;
            variable.definition = value;
            variable.range = {};
            const VarId var = ir_.add(std::move(variable));
            bind(loop.var, ir_.var(var));
            let = ir_.add(after(id), Let{var, value});
        }
        const StmtId body = self(loop.body);
        return body ? ir_.block(after(id), {let, body}) : body;
    }

    /// All threads take as many turns as the one that needs most.
    StmtId in_step(StmtId id) {
        For loop = *ir_[id].as<For>();
        const Expr extent = (*this)(loop.extent);
        const auto constant = constant_value(extent);
        loop.min = ir_.index(0);
        loop.extent = constant ? ir_.index(*constant)
                               : largest_over(extent, [&](VarId var) { return differs_between_threads(ir_.var(var)); });
        if (!loop.extent) {
            throw InternalError("a loop around a barrier has no largest extent");
        }
        Variable variable = ir_[loop.var];
        variable.name += ".step";
        variable.range = to_interval({loop.min, loop.extent});
        loop.var = ir_.add(std::move(variable));
        loop.body = in_turn(id, ir_.var(loop.var), loop.extent);
        return loop.body ? ir_.add(after(id), loop) : StmtId();
    }

    StmtId both_branches(StmtId id) {
        const If& branch = *ir_[id].as<If>();
        const Expr condition = (*this)(branch.condition);
        guards_.push_back(condition);
        const StmtId then = (*this)(branch.then);
        guards_.back() = negation(condition);
        const StmtId otherwise = (*this)(branch.otherwise);
        guards_.pop_back();
        return ir_.block(after(id), {for_witness(id, condition), then, otherwise});
    }

    /// What is left of a guard that has gone to the statements between the barriers: nothing, unless it has a witness.
    StmtId for_witness(StmtId id, Expr condition) {
        StmtId result = choose(id, condition, {}, {});
        for (const Expr guard : std::views::reverse(guards_)) {
            result = result ? ir_.add(after(id), If{guard, ir_.block(after(id), {result})}) : result;
        }
        return result;
    }

    Expr rewrite(Expr e) override {
        const bool is_shared = e->is_load() && shared_.contains(e->buffer());
        return is_shared ? load(ir_, e->buffer(), coordinates(e->buffer(), e->args)) : copy(e);
    }

    /// In shared memory the corner of the block's region cancels, and leaves the thread's number.
    std::vector<Expr> coordinates(BufferId buffer, std::span<const Expr> old) {
        std::vector<Expr> result = rewrite_all(old);
        for (Expr& coordinate : result) {
            const Expr expanded =
                shared_.contains(buffer) && is_index(coordinate) ? expand_sums(coordinate) : coordinate;
            coordinate = expanded->args.size() <= coordinate->args.size() ? expanded : coordinate;
        }
        return result;
    }

    Expr turn_of(const LaunchAxis& axis) const {
        return as_int(axis.loop.extent) == 1 ? ir_.index(0) : ir_.var(axis.loop.var);
    }

    bool differs_between_threads(Expr e) {
        return e->reads_memory ||
               std::ranges::any_of(thread_dependences_, [&](Dependence& depends) { return depends(e); });
    }

    StmtId kernel_;
    std::vector<LaunchAxis> blocks_;
    std::vector<LaunchAxis> threads_;
    std::vector<Dependence> thread_dependences_;
    std::set<BufferId> shared_;
    /// How many of the innermost thread axes have neither a loop nor a guard around the current statement yet.
    int open_axes_ = 0;
    /// Those that hold for the current statement but do not stand around it yet, outermost first.
    std::vector<Expr> guards_;
};

} // namespace

StmtId fuse_threads(Lowering& cx, StmtId program) {
    return map_kernels(cx.ir, program, [&](StmtId kernel) {
        return cx.ir.block(cx.ir[kernel].site, {ThreadFuser(cx, kernel).fuse()});
    });
}

} // namespace lw
