#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/prove.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/gpu/gpu_loops.h"
#include "engine/lower/passes.h"
#include "engine/pipeline/schedule/tail_rules.h"

#include <algorithm>
#include <array>
#include <set>

namespace lw {
namespace {

/// Which thread makes an access, along one axis.
struct Toucher {
    enum class Kind : uint8_t { First, ByCoordinate, Unknown };

    Kind kind = Kind::First;
    /// The thread's number is the coordinate in this dimension, less the base.
    size_t dimension = 0;
    Expr base;

    bool operator==(const Toucher&) const = default;
};

struct BlockAccess {
    BufferId buffer;
    StageId stage;
    bool writes = false;
    bool is_atomic = false;
    std::array<Toucher, 3> touchers;

    bool operator==(const BlockAccess&) const = default;
};

using BlockAccesses = std::vector<BlockAccess>;

void add_accesses(BlockAccesses& accesses, const BlockAccesses& more) {
    for (const BlockAccess& access : more) {
        if (std::ranges::count(accesses, access) == 0) {
            accesses.push_back(access);
        }
    }
}

/// Whether two threads could meet in one element, and one of them write it.
bool may_collide(const BlockAccess& a, const BlockAccess& b) {
    const bool is_one_thread =
        a.touchers == b.touchers && std::ranges::count(a.touchers, Toucher::Kind::Unknown, &Toucher::kind) == 0;
    return a.buffer == b.buffer && (a.writes || b.writes) && !is_one_thread;
}

template <typename Test>
bool any_pair(const BlockAccesses& earlier, const BlockAccesses& later, const Test& test) {
    return std::ranges::any_of(earlier, [&](const BlockAccess& a) {
        return std::ranges::any_of(later, [&](const BlockAccess& b) { return test(a, b); });
    });
}

/// What the statements around one can collide with.
struct Exposure {
    /// The accesses that may come before its first barrier, and those that may come after its last.
    BlockAccesses opening;
    BlockAccesses closing;
    bool surely_waits = false;

    void append(const Exposure& next) {
        if (!surely_waits) {
            add_accesses(opening, next.opening);
        }
        if (next.surely_waits) {
            closing.clear();
        }
        add_accesses(closing, next.closing);
        surely_waits |= next.surely_waits;
    }

    /// Outside a loop, a base that moves with it says nothing.
    void forget(VarId var) {
        Dependence moves(var);
        for (BlockAccesses* accesses : {&opening, &closing}) {
            for (BlockAccess& access : *accesses) {
                for (Toucher& toucher : access.touchers) {
                    toucher = toucher.base && moves(toucher.base) ? Toucher{Toucher::Kind::Unknown} : toucher;
                }
            }
        }
    }
};

/// Adds the barriers that some buffers need in one Kernel. Those that are there already must serve them too.
class BarrierPlacer {
public:
    BarrierPlacer(Lowering& cx, std::set<BufferId> watched, Barrier barrier)
        : cx_(cx), ir_(cx.ir), watched_(std::move(watched)), barrier_(barrier) {}

    StmtId place_in(StmtId kernel) {
        Exposure exposure;
        return watched_.empty() ? kernel : visit(kernel, exposure);
    }

private:
    StmtId visit(StmtId id, Exposure& exposure) {
        const Stmt& stmt = ir_[id];
        if (stmt.as<Block>()) {
            return visit_block(id, exposure);
        }
        if (stmt.as<For>()) {
            return visit_loop(id, exposure);
        }
        exposure.opening = exposure.closing = accesses_of(stmt);
        exposure.surely_waits = stmt.as<Barrier>() != nullptr;
        const bool was_atomic = std::exchange(is_atomic_, is_atomic_ || stmt.as<Atomic>());
        const StmtId result = map_children(ir_, id, stmt.node, [&](StmtId child) {
            Exposure inner;
            const StmtId visited = visit(child, inner);
            add_accesses(exposure.opening, inner.opening);
            add_accesses(exposure.closing, inner.closing);
            exposure.surely_waits = inner.surely_waits && !stmt.as<If>();
            return visited;
        });
        is_atomic_ = was_atomic;
        return result;
    }

    StmtId visit_block(StmtId id, Exposure& exposure) {
        const bool has_threads = loop_depth(ir_, id, is_thread_loop) > 0;
        std::vector<StmtId> body;
        for (const StmtId stmt : children(ir_[id])) {
            Exposure next;
            const StmtId visited = visit(stmt, next);
            if (has_threads && any_pair(exposure.closing, next.opening, may_collide)) {
                body.push_back(wait(body, exposure));
            }
            body.push_back(visited);
            exposure.append(next);
        }
        return ir_.block(site_after(ir_, id), body);
    }

    StmtId visit_loop(StmtId id, Exposure& exposure) {
        For loop = *ir_[id].as<For>();
        const auto outer = threads_;
        const int depth = loop_depth(ir_, loop.body, is_thread_loop);
        if (is_thread_loop(loop.kind) && as_int(loop.extent) != 1) {
            threads_.at(depth) = id;
        }
        loop.body = visit(loop.body, exposure);
        threads_ = outer;
        exposure.forget(loop.var);
        const auto collides = [&](const BlockAccess& a, const BlockAccess& b) {
            return may_collide(a, b) && !are_turns_independent(id, a, b);
        };
        if (!is_gpu(loop.kind) && depth > 0 && any_pair(exposure.closing, exposure.opening, collides)) {
            loop.body =
                ir_.block(ir_[loop.body].site, {loop.body, wait(children(ir_[ir_.block({}, {loop.body})]), exposure)});
        }
        exposure.surely_waits = exposure.surely_waits && proves_at_most(ir_.index(1), loop.extent);
        return ir_.add(site_after(ir_, id), loop);
    }

    /// The turns of a stage's own loop could as well be threads, unless their order matters.
    bool are_turns_independent(StmtId loop, const BlockAccess& a, const BlockAccess& b) const {
        const Place& place = cx_.place(ir_[loop].site.place);
        if (place.kind != PlaceKind::Loop || a.stage != place.stage || b.stage != place.stage) {
            return false;
        }
        const LoopOrder& order = cx_.pipeline.stages[place.stage].order;
        const bool is_ordered = std::ranges::find(order.loops, place.name, &LoopOrder::Loop::var)->ordered;
        return (!is_ordered || (a.is_atomic && b.is_atomic)) && std::ranges::none_of(order.steps, blends);
    }

    /// A barrier counts toward the work that it waits for, which is the last of the earlier statements to do any.
    StmtId wait(const std::vector<StmtId>& earlier, Exposure& exposure) {
        exposure.append({.surely_waits = true});
        const auto work =
            std::find_if(earlier.rbegin(), earlier.rend(), [&](StmtId id) { return contains<Store>(ir_, id); });
        Site site = ir_[work != earlier.rend() ? *work : earlier.back()].site;
        site.replaces = {};
        return ir_.add(site, barrier_);
    }

    BlockAccesses accesses_of(const Stmt& stmt) const {
        BlockAccesses accesses;
        const auto add = [&](BufferId buffer, std::span<const Expr> coordinates, bool writes) {
            if (watched_.contains(buffer)) {
                BlockAccess access{buffer, stmt.site.stage, writes, is_atomic_};
                std::ranges::transform(threads_, access.touchers.begin(),
                                       [&](StmtId loop) { return toucher_of(loop, coordinates); });
                add_accesses(accesses, {access});
            }
        };
        for_each_node(operands(stmt), [&](Expr e) {
            if (e->is_load()) {
                add(e->buffer(), e->coordinates(), false);
            }
        });
        if (const auto* store = stmt.as<Store>()) {
            add(store->buffer, store->coordinates, true);
        }
        return accesses;
    }

    Toucher toucher_of(StmtId thread_loop, std::span<const Expr> coordinates) const {
        if (!thread_loop) {
            return {};
        }
        const For& loop = *ir_[thread_loop].as<For>();
        for (size_t d = 0; d < coordinates.size(); d++) {
            const Expr base =
                is_index(coordinates[d]) ? expand_sums(coordinates[d] - ir_.var(loop.var) + loop.min) : Expr();
            if (base && !Dependence(loop.var)(base)) {
                return {Toucher::Kind::ByCoordinate, d, base};
            }
        }
        return {Toucher::Kind::Unknown};
    }

    Lowering& cx_;
    Ir& ir_;
    std::set<BufferId> watched_;
    Barrier barrier_;
    /// The thread loop of each axis that stands around the current statement, if one with several turns does.
    std::array<StmtId, 3> threads_;
    bool is_atomic_ = false;
};

} // namespace

StmtId add_barriers(Lowering& cx, StmtId program) {
    return map_kernels(cx.ir, program, [&](StmtId kernel) {
        std::set<BufferId> shared;
        std::set<BufferId> allocated;
        std::set<BufferId> outside;
        for_each_stmt(cx.ir, kernel, [&](StmtId id) {
            if (const auto* allocate = cx.ir[id].as<Allocate>()) {
                allocated.insert(allocate->buffer);
                if (allocate->memory == MemoryType::GpuShared) {
                    shared.insert(allocate->buffer);
                }
            } else if (const auto* store = cx.ir[id].as<Store>(); store && !allocated.contains(store->buffer)) {
                outside.insert(store->buffer);
            }
        });
        const StmtId fenced = BarrierPlacer(cx, outside, {.fences_device_memory = true}).place_in(kernel);
        return BarrierPlacer(cx, shared, {}).place_in(fenced);
    });
}

} // namespace lw
