#include "engine/ir/operators.h"
#include "engine/ir/stmt_rewriter.h"
#include "engine/lower/gpu/gpu_loops.h"
#include "engine/lower/loops/atomics.h"
#include "engine/lower/passes.h"
#include "engine/lower/storage/accesses.h"
#include "engine/lower/storage/levels.h"

#include <algorithm>
#include <set>

namespace lw {
namespace {

std::vector<BufferId> stored_buffers(const Ir& ir, StmtId root) {
    std::vector<BufferId> buffers;
    for_each_stmt(ir, root, [&](StmtId id) {
        if (const auto* store = ir[id].as<Store>()) {
            buffers.push_back(store->buffer);
        }
    });
    return buffers;
}

/// A device updates one element at a time. This gives the steps of an Atomic as Atomics of one Store each, or nothing
/// if one depends on another.
StmtId one_store_at_a_time(Ir& ir, StmtId atomic) {
    const std::vector<BufferId> stored = stored_buffers(ir, atomic);
    if (stored.size() <= 1) {
        return atomic;
    }
    std::vector<StmtId> steps = children(ir[ir[atomic].as<Atomic>()->body]);
    bool is_separable = std::set(stored.begin(), stored.end()).size() == stored.size();
    for (StmtId& step : steps) {
        const std::vector<BufferId> own = stored_buffers(ir, step);
        is_separable &= own.size() == 1;
        for_each_read(ir, step, [&](BufferId read) {
            is_separable &= std::ranges::count(stored, read) == std::ranges::count(own, read);
        });
        step = ir.add(site_after(ir, atomic), Atomic{ir.block(ir[atomic].site, {step})});
    }
    return is_separable ? ir.block(ir[atomic].site, steps) : StmtId();
}

/// Puts each outermost GPU loop in a Kernel, and makes serial the loops that cannot run as they are marked.
class KernelMarker {
public:
    explicit KernelMarker(Lowering& cx) : cx_(cx), ir_(cx.ir) {}

    StmtId mark(StmtId id) {
        const Stmt& stmt = ir_[id];
        const auto* loop = stmt.as<For>();
        if (loop && is_gpu(loop->kind)) {
            return ir_.add(site_after(ir_, id), Kernel{on_device(id, true)});
        }
        return map_children(ir_, id, without_vectors_of_threads(id), [this](StmtId child) { return mark(child); });
    }

private:
    /// `takes_blocks` holds until something stands in the way that all blocks further in would have to share.
    StmtId on_device(StmtId id, bool takes_blocks) {
        const Stmt& stmt = ir_[id];
        if (stmt.as<Atomic>()) {
            const StmtId steps = is_contended(cx_, id) ? one_store_at_a_time(ir_, id) : StmtId();
            return steps ? steps : stmt.as<Atomic>()->body;
        }
        Stmt::Node node = without_vectors_of_threads(id);
        if (auto* loop = std::get_if<For>(&node); loop && is_concurrent(loop->kind)) {
            if (const std::string_view reason = obstacle(id, takes_blocks); !reason.empty()) {
                decline(id, reason);
                loop->kind = LoopKind::Serial;
            }
            takes_blocks &= !is_thread_loop(loop->kind);
        } else if (const auto* block = stmt.as<Block>()) {
            const auto is_shared_work = [&](StmtId inner) {
                return ir_[inner].as<Allocate>() || ir_[inner].as<Produce>();
            };
            takes_blocks &= std::ranges::none_of(block->body, is_shared_work);
        }
        return map_children(ir_, id, std::move(node), [&](StmtId child) { return on_device(child, takes_blocks); });
    }

    std::string_view obstacle(StmtId id, bool takes_blocks) {
        const LoopKind kind = ir_[id].as<For>()->kind;
        if (kind == LoopKind::Parallel) {
            return "a kernel cannot start threads of the CPU";
        }
        if (is_block_loop(kind) && !takes_blocks) {
            return "blocks cannot share what is computed around them";
        }
        if (loop_depth(ir_, id, is_block_loop(kind) ? is_block_loop : is_thread_loop) > 3) {
            return "a device has only three axes";
        }
        bool needs_lock = false;
        for_each_stmt(ir_, id, [&](StmtId inner) {
            needs_lock |= ir_[inner].as<Atomic>() && turns_may_meet(cx_, inner, ir_[id].site.place) &&
                          !one_store_at_a_time(ir_, inner);
        });
        return needs_lock ? "a device cannot update several values that depend on each other in one atomic step" : "";
    }

    Stmt::Node without_vectors_of_threads(StmtId id) {
        Stmt::Node node = ir_[id].node;
        auto* loop = std::get_if<For>(&node);
        if (loop && loop->kind == LoopKind::Vector && loop_depth(ir_, id, is_gpu) > 0) {
            decline(id, "a vector cannot have GPU loops inside it");
            loop->kind = LoopKind::Serial;
        }
        return node;
    }

    void decline(StmtId loop, std::string_view reason) {
        const Place& place = cx_.place(ir_[loop].site.place);
        const auto& loops = cx_.pipeline.stages[place.stage].order.loops;
        warn_declined(cx_, place.func, std::ranges::find(loops, place.name, &LoopOrder::Loop::var)->marked_by,
                      fmt::format("'{}' runs '{}' one turn after another: {}", cx_.pipeline.name_of(place.stage),
                                  ir_[place.name].name, reason))
            .note({}, "Halide refuses this");
    }

    Lowering& cx_;
    Ir& ir_;
};

/// Makes threads of some turns of each innermost block loop.
class BlockGrouper : public StmtRewriter {
public:
    BlockGrouper(Ir& ir, int size) : StmtRewriter(ir), size_(size) {}

private:
    StmtId rewrite(StmtId id) override {
        const auto* loop = ir_[id].as<For>();
        if (!loop || !is_block_loop(loop->kind) || loop_depth(ir_, id, is_block_loop) > 1 ||
            as_int(loop->extent) == 1) {
            return copy(id);
        }
        const Expr extent = (*this)(loop->extent);
        For groups = part_of(*loop, ".group", (extent + size_ - 1) / size_, LoopKind::GpuBlock);
        For members = part_of(*loop, ".member", ir_.index(size_), LoopKind::GpuThread);
        const Expr turn = ir_.var(groups.var) * size_ + ir_.var(members.var);
        const Expr value = (*this)(loop->min) + turn;
        const VarId var = ir_.define(ir_[loop->var].name, VarRole::Coordinate, value);
        bind(loop->var, ir_.var(var));
        const Site site = after(id);
        const StmtId body = ir_.block(site, {(*this)(loop->body)});
        members.body = ir_.block(site, {ir_.add(site, Let{var, value}), ir_.add(site, If{less(turn, extent), body})});
        groups.body = ir_.block(site, {ir_.add(site, members)});
        return ir_.add(site, groups);
    }

    For part_of(const For& loop, std::string_view suffix, Expr extent, LoopKind kind) {
        Variable variable = ir_[loop.var];
        variable.name += suffix;
        variable.range = to_interval({ir_.index(0), extent});
        return {ir_.add(std::move(variable)), ir_.index(0), extent, kind};
    }

    int size_;
};

} // namespace

StmtId mark_kernels(Lowering& cx, StmtId program) {
    const StmtId marked = KernelMarker(cx).mark(program);
    if (cx.options.group_size <= 1) {
        return marked;
    }
    return map_kernels(cx.ir, marked, [&](StmtId kernel) {
        return loop_depth(cx.ir, kernel, is_thread_loop) > 0 ? kernel
                                                             : BlockGrouper(cx.ir, cx.options.group_size)(kernel);
    });
}

} // namespace lw
