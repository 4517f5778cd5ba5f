#include "engine/runtime/device/device_plan.h"

#include "engine/ir/rewrite.h"

#include <ranges>

namespace lw {
namespace {

/// Walks the host's statements from the last to the first.
class DevicePlanner {
public:
    DevicePlanner(const Ir& ir, DevicePlan& plan) : ir_(ir), plan_(plan) {}

    void visit(StmtId id, StmtId side, bool repeats) {
        const Stmt& stmt = ir_[id];
        if (stmt.as<Kernel>()) {
            return;
        }
        if (const auto* allocate = stmt.as<Allocate>()) {
            plan_.allocations[allocate->buffer] = id;
        } else if (const auto* store = stmt.as<Store>()) {
            touched_later_.insert(store->buffer);
        } else if (const auto* transfer = stmt.as<Transfer>()) {
            place(id, *transfer, side, repeats);
        }
        const bool forks = stmt.as<Fork>();
        const std::vector<StmtId> inner = children(stmt);
        for (const StmtId child : inner | std::views::reverse) {
            visit(child, forks ? child : side, repeats || forks || stmt.as<For>());
        }
        for_each_node(operands(stmt), [&](Expr e) {
            if (e->is_load()) {
                touched_later_.insert(e->buffer());
            }
        });
    }

private:
    void place(StmtId id, const Transfer& transfer, StmtId side, bool repeats) {
        if (side) {
            plan_.fork_sides[id] = side;
        }
        if (transfer.to == MemorySide::Host && ir_.buffers[transfer.buffer].kind == BufferKind::Output && !repeats &&
            !touched_later_.contains(transfer.buffer)) {
            plan_.for_caller.insert(id);
        }
    }

    const Ir& ir_;
    DevicePlan& plan_;
    std::unordered_set<BufferId> touched_later_;
};

} // namespace

DevicePlan::DevicePlan(const Ir& ir, StmtId root) {
    DevicePlanner(ir, *this).visit(root, {}, false);
}

} // namespace lw
