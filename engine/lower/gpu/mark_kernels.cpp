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

/// Whether the turns of a loop meet in an Atomic that a device cannot take apart.
bool needs_lock(Lowering& cx, StmtId loop) {
    bool needs = false;
    for_each_stmt(cx.ir, loop, [&](StmtId id) {
        needs |= cx.ir[id].as<Atomic>() && is_on_device(cx, cx.ir[id].site.place) &&
                 turns_may_meet(cx, id, cx.ir[loop].site.place) && !one_store_at_a_time(cx.ir, id);
    });
    return needs;
}

/// The node of a statement, but serial if it is a loop whose turns would need a lock on the device.
Stmt::Node without_locks(Lowering& cx, StmtId id) {
    Stmt::Node node = cx.ir[id].node;
    auto* loop = std::get_if<For>(&node);
    if (!loop || !is_concurrent(loop->kind) || !needs_lock(cx, id)) {
        return node;
    }
    const Place& place = cx.place(cx.ir[id].site.place);
    const auto& loops = cx.pipeline.stages[place.stage].order.loops;
    warn_declined(cx, place.func, std::ranges::find(loops, place.name, &LoopOrder::Loop::var)->marked_by,
                  fmt::format("'{}' runs '{}' one turn after another: a device cannot update several values that "
                              "depend on each other in one atomic step",
                              cx.pipeline.name_of(place.stage), cx.ir[place.name].name))
        .note({}, "rfactor(...) gives each thread values of its own");
    loop->kind = LoopKind::Serial;
    return node;
}

StmtId with_device_atomics(Lowering& cx, StmtId id) {
    if (cx.ir[id].as<Atomic>()) {
        // The lanes of a vector may still meet in one that no threads contend for. It is dropped after vectorizing.
        const StmtId steps = is_contended(cx, id) ? one_store_at_a_time(cx.ir, id) : id;
        return steps ? steps : id;
    }
    return map_children(cx.ir, id, without_locks(cx, id), [&](StmtId child) { return with_device_atomics(cx, child); });
}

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
    const auto* loop = cx.ir[program].as<For>();
    if (!loop || !is_gpu(loop->kind)) {
        return map_children(cx.ir, program, without_locks(cx, program),
                            [&](StmtId child) { return mark_kernels(cx, child); });
    }
    StmtId body = with_device_atomics(cx, program);
    if (cx.options.group_size > 1 && loop_depth(cx.ir, body, is_thread_loop) == 0) {
        body = BlockGrouper(cx.ir, cx.options.group_size)(body);
    }
    return cx.ir.add(site_after(cx.ir, program), Kernel{body});
}

} // namespace lw
