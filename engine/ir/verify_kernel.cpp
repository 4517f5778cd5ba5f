#include "engine/ir/kernel.h"
#include "engine/ir/rewrite.h"
#include "engine/ir/verify.h"

#include <algorithm>
#include <unordered_set>

namespace lw {
namespace {

class KernelVerifier {
public:
    KernelVerifier(const Ir& ir, StmtId kernel) : ir_(ir), parts_(parts_of(ir, kernel)) {}

    std::optional<std::string> fault() {
        check_grid(parts_.blocks, "a kernel does not have one to three block loops");
        check_grid(parts_.threads, "a kernel does not have one to three thread loops");
        for (const StmtId id : parts_.shared) {
            for (const auto& [min, extent] : ir_[id].as<Allocate>()->shape) {
                require(as_int(min) == 0 && is_known_at_launch(extent), "a shared shape is not known at the launch");
            }
        }
        if (!fault_) {
            check_nothing_beside_threads();
            check_thread(parts_.body, false);
        }
        return fault_;
    }

private:
    void require(bool holds, std::string_view what) {
        if (!holds && !fault_) {
            fault_ = what;
        }
    }

    static bool uses_any(Expr e, const std::unordered_set<VarId>& vars) {
        bool uses = false;
        for_each_node(
            e, [&](Expr node) { uses |= node->is_load() || (node->op == Op::Var && vars.contains(node->var())); });
        return uses;
    }

    bool is_known_at_launch(Expr e) const { return !uses_any(e, grid_); }

    void check_grid(const std::vector<StmtId>& loops, std::string_view miscounted) {
        require(!loops.empty() && loops.size() <= 3, miscounted);
        for (const StmtId id : loops) {
            const For& loop = *ir_[id].as<For>();
            grid_.insert(loop.var);
            if (loop.kind == LoopKind::GpuThread) {
                divergent_.insert(loop.var);
            }
        }
        for (const StmtId id : loops) {
            const For& loop = *ir_[id].as<For>();
            require(as_int(loop.min) == 0, "a GPU loop does not start at zero");
            require(is_known_at_launch(loop.extent), "the extent of a GPU loop is not known at the launch");
        }
    }

    void check_nothing_beside_threads() {
        const auto* block = ir_[ir_[parts_.blocks.front()].as<For>()->body].as<Block>();
        require(!block || block->body.size() == 2 * parts_.shared.size() + 1,
                "a block does something outside its thread loops");
    }

    /// `diverges` says that the threads of a block may come here unequally often.
    void check_thread(StmtId id, bool diverges) {
        const Stmt& stmt = ir_[id];
        const auto differs = [&](Expr e) { return uses_any(e, divergent_); };
        if (const auto* let = stmt.as<Let>(); let && differs(let->value)) {
            divergent_.insert(let->var);
        } else if (const auto* loop = stmt.as<For>()) {
            require(!is_concurrent(loop->kind), "a thread has a parallel or GPU loop");
        } else if (const auto* allocate = stmt.as<Allocate>()) {
            const auto is_fixed = [](const Range& range) { return as_int(range.extent).has_value(); };
            require(std::ranges::all_of(allocate->shape, is_fixed), "a thread's own storage has no constant size");
            require(allocate->memory != MemoryType::Heap && allocate->memory != MemoryType::GpuShared,
                    "a thread allocates what is not its own");
        }
        require(!stmt.as<Barrier>() || !diverges, "some threads may miss a barrier");
        require(!stmt.as<Kernel>() && !stmt.as<Transfer>() && !stmt.as<Fork>() && !stmt.as<Semaphore>() &&
                    !stmt.as<Signal>() && !stmt.as<Cached>() && !stmt.as<Prefetch>(),
                "a kernel has a statement that only the host can run");
        const std::vector<StmtId> inner = children(stmt);
        diverges = diverges || (!inner.empty() && std::ranges::any_of(operands(stmt), differs));
        for (const StmtId child : inner) {
            check_thread(child, diverges);
        }
    }

    const Ir& ir_;
    KernelParts parts_;
    std::optional<std::string> fault_;
    std::unordered_set<VarId> grid_;
    /// The variables in which the threads of a block may differ.
    std::unordered_set<VarId> divergent_;
};

std::optional<std::string> fault_on_host(const Ir& ir, StmtId id) {
    const Stmt& stmt = ir[id];
    if (stmt.as<Kernel>()) {
        return KernelVerifier(ir, id).fault();
    }
    if (stmt.as<Barrier>() || (stmt.as<For>() && is_gpu(stmt.as<For>()->kind))) {
        return "a GPU loop or a barrier stands outside a kernel";
    }
    for (const StmtId child : children(stmt)) {
        if (auto fault = fault_on_host(ir, child)) {
            return fault;
        }
    }
    return {};
}

} // namespace

std::optional<std::string> find_kernel_fault(const Ir& ir, StmtId root) {
    return fault_on_host(ir, root);
}

} // namespace lw
