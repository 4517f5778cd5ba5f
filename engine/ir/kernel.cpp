#include "engine/ir/kernel.h"

#include "engine/ir/rewrite.h"

#include <algorithm>

namespace lw {
namespace {

/// Steps through directly nested loops of one kind, and gives what is inside the last.
StmtId take_loops(const Ir& ir, StmtId id, LoopKind kind, std::vector<StmtId>& loops) {
    while (true) {
        const auto* block = ir[id].as<Block>();
        const StmtId only = block && block->body.size() == 1 ? block->body[0] : id;
        const auto* loop = ir[only].as<For>();
        if (!loop || loop->kind != kind) {
            return id;
        }
        loops.insert(loops.begin(), only);
        id = loop->body;
    }
}

bool is_shared_storage(const Stmt& stmt) {
    return stmt.as<Allocate>() && stmt.as<Allocate>()->memory == MemoryType::GpuShared;
}

} // namespace

KernelParts parts_of(const Ir& ir, StmtId kernel) {
    KernelParts parts;
    StmtId inside = take_loops(ir, ir[kernel].as<Kernel>()->body, LoopKind::GpuBlock, parts.blocks);
    if (const auto* block = ir[inside].as<Block>()) {
        for (const StmtId stmt : block->body) {
            if (!is_shared_storage(ir[stmt])) {
                inside = parts.shared.empty() ? inside : stmt;
                break;
            }
            parts.shared.push_back(stmt);
        }
    }
    parts.body = take_loops(ir, inside, LoopKind::GpuThread, parts.threads);
    return parts;
}

int loop_depth(const Ir& ir, StmtId stmt, const std::function<bool(LoopKind)>& counts) {
    int depth = 0;
    for (const StmtId child : children(ir[stmt])) {
        depth = std::max(depth, loop_depth(ir, child, counts));
    }
    const auto* loop = ir[stmt].as<For>();
    return depth + (loop && counts(loop->kind) ? 1 : 0);
}

std::vector<StmtId> kernels_in(const Ir& ir, StmtId root) {
    std::vector<StmtId> kernels;
    for_each_stmt(ir, root, [&](StmtId id) {
        if (ir[id].as<Kernel>()) {
            kernels.push_back(id);
        }
    });
    return kernels;
}

} // namespace lw
