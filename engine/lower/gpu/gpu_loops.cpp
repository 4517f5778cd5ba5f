#include "engine/lower/gpu/gpu_loops.h"

#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/prove.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/storage/hoist_storage.h"

#include <algorithm>

namespace lw {
namespace {

Expr with_lets_opened(Expr e, const std::function<bool(VarId)>& is_chosen) {
    const Ir& ir = *e->ir;
    return Opener([&](VarId var) { return ir[var].definition && is_chosen(var); })(e);
}

VarId youngest_chosen(Expr e, const std::function<bool(VarId)>& is_chosen) {
    VarId youngest;
    for_each_node(e, [&](Expr node) {
        if (node->op == Op::Var && is_chosen(node->var())) {
            youngest = std::max(youngest, node->var());
        }
    });
    return youngest;
}

} // namespace

bool launches_kernels(const Lowering& cx) {
    return std::ranges::any_of(cx.result.tree, [](const Place& place) { return is_gpu(place.loop_kind); });
}

bool is_on_device(const Lowering& cx, PlaceId place) {
    return place && (is_gpu(cx.place(place).loop_kind) || is_on_device(cx, cx.place(place).parent));
}

StmtId map_kernels(Ir& ir, StmtId program, const std::function<StmtId(StmtId)>& map) {
    if (ir[program].as<Kernel>()) {
        const OriginScope scope(ir, ir[program].site.origin);
        return map(program);
    }
    return map_children(ir, program, ir[program].node, [&](StmtId child) { return map_kernels(ir, child, map); });
}

Expr largest_over(Expr e, const std::function<bool(VarId)>& is_chosen) {
    // The range of a loop speaks only of older variables, so this ends.
    while (e) {
        e = with_lets_opened(e, is_chosen);
        const VarId var = youngest_chosen(e, is_chosen);
        if (!var) {
            break;
        }
        e = largest_in_loop(e, var);
    }
    return e;
}

LaunchBounds::LaunchBounds(Lowering& cx, StmtId kernel) : cx_(cx) {
    for_each_stmt(cx.ir, kernel, [&](StmtId id) {
        if (const auto* let = cx.ir[id].as<Let>()) {
            inner_.insert(let->var);
        } else if (const auto* loop = cx.ir[id].as<For>()) {
            inner_.insert(loop->var);
        }
    });
}

LaunchBounds::Bound LaunchBounds::operator()(Expr extent, StmtId stmt) const {
    // A constant keeps one module good for every size, but a large one comes from a type and not from a tile.
    constexpr int64_t longest_tile = 1024;
    Ir& ir = cx_.ir;
    if (const auto constant = constant_value(extent)) {
        return {ir.index(*constant)};
    }
    const auto is_inner = [&](VarId var) { return inner_.contains(var); };
    const Expr opened = with_lets_opened(extent, is_inner);
    if (!youngest_chosen(opened, is_inner)) {
        return {opened};
    }
    const auto constant = constant_high(extent);
    if (constant && *constant <= longest_tile) {
        return {ir.index(*constant)};
    }
    const Expr largest = largest_over(opened, is_inner);
    if (constant && *constant <= INT32_MAX) {
        return {largest ? min(largest, ir.index(*constant)) : ir.index(*constant), false};
    }
    if (!largest) {
        const Site& site = ir[stmt].site;
        cx_.diagnostics
            .error(ir.span(site.origin), "the size of '{}' in this kernel has no bound that is known before the launch",
                   cx_.func_at(site.place).name)
            .note({}, "fix it with bound_extent(...), or compute it outside the GPU loops");
        throw Rejected();
    }
    return {largest, false};
}

} // namespace lw
