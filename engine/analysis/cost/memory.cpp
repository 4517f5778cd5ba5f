#include "engine/analysis/cost/memory.h"

#include "engine/analysis/cost/reach.h"
#include "engine/ir/rewrite.h"

#include <algorithm>

namespace lw {
namespace {

/// As the machine form decides it.
bool lies_on_stack(const Allocate& storage, double bytes) {
    constexpr double unasked_limit = 32 << 10;
    constexpr double asked_limit = 512 << 10;
    constexpr double spare_room = 16 << 10;
    const bool is_constant =
        std::ranges::all_of(storage.shape, [](const Range& range) { return as_int(range.extent).has_value(); });
    if (storage.memory == MemoryType::Stack || storage.memory == MemoryType::Register) {
        return bytes <= (is_constant ? asked_limit : spare_room);
    }
    return storage.memory != MemoryType::Heap && is_constant && bytes <= unasked_limit;
}

class MemoryCounter {
public:
    MemoryCounter(const Ir& ir, const Executions& executions, int threads)
        : ir_(ir), executions_(executions), threads_(threads) {}

    void count(StmtId program, Counts& counts) {
        counts.peak_bytes = peak_of(program, {});
        for (const auto& [buffer, own] : buffers_) {
            Counts::Storage& sum = counts.storage.try_emplace(own.func, own.func, own.stmt).first->second;
            sum.allocations = std::max(sum.allocations, own.allocations);
            sum.heap_allocations = std::max(sum.heap_allocations, own.heap_allocations);
            sum.largest_bytes += own.largest_bytes;
            sum.peak_bytes += own.peak_bytes;
        }
        for (const auto& [func, storage] : counts.storage) {
            counts.allocations += storage.allocations;
        }
    }

private:
    struct Around {
        /// How many threads may be here at once.
        double threads = 1;
        bool in_nest = false;
        bool in_kernel = false;
    };

    /// The most that a statement holds at once, of what it allocates itself.
    double peak_of(StmtId id, Around around) {
        if (!id || executions_.times[id.index] == 0) {
            return 0;
        }
        const Stmt& stmt = ir_[id];
        if (const auto* block = stmt.as<Block>()) {
            return peak_of(*block, around);
        }
        const auto* loop = stmt.as<For>();
        if (loop && loop->kind == LoopKind::Parallel && executions_.amounts[id.index] > 0) {
            const double tasks = executions_.times[loop->body.index] / executions_.amounts[id.index];
            around.threads = std::min<double>(threads_, around.threads * tasks);
        }
        around.in_nest = around.in_nest || loop || stmt.as<Fork>();
        around.in_kernel = around.in_kernel || stmt.as<Kernel>();
        double peak = 0;
        for (const StmtId child : children(stmt)) {
            const double inside = peak_of(child, around);
            peak = stmt.as<Fork>() ? peak + inside : std::max(peak, inside);
        }
        return peak;
    }

    double peak_of(const Block& block, const Around& around) {
        std::map<BufferId, double> held;
        double now = 0;
        double peak = 0;
        for (const StmtId id : block.body) {
            if (const auto* storage = ir_[id].as<Allocate>()) {
                now += held[storage->buffer] = note(id, *storage, around);
            } else if (const auto* freed = ir_[id].as<Free>()) {
                now -= held[freed->buffer];
            }
            peak = std::max(peak, now + peak_of(id, around));
        }
        return peak;
    }

    /// Gives the bytes that it adds to the run's. A kernel's own storage lies in the processor.
    double note(StmtId id, const Allocate& storage, const Around& around) {
        const BufferInfo& info = ir_.buffers[storage.buffer];
        const double bytes = executions_.amounts[id.index] * info.type.bytes();
        const double times = executions_.times[id.index];
        Counts::Storage& own = buffers_.try_emplace(storage.buffer, info.func, id).first->second;
        own.allocations += times;
        own.heap_allocations += around.in_kernel || (around.in_nest && lies_on_stack(storage, bytes)) ? 0 : times;
        own.largest_bytes = std::max(own.largest_bytes, bytes);
        own.peak_bytes = std::max(own.peak_bytes, bytes * around.threads);
        return around.in_kernel ? 0 : bytes * around.threads;
    }

    const Ir& ir_;
    const Executions& executions_;
    int threads_;
    std::map<BufferId, Counts::Storage> buffers_;
};

double elements_of(const BufferInfo& buffer, Evaluator& values) {
    double elements = 1;
    for (const BufferInfo::Dimension& dimension : buffer.dimensions) {
        elements *= static_cast<double>(values.integer(dimension.extent).value_or(1));
    }
    return elements;
}

} // namespace

void count_memory(const Ir& ir, StmtId program, const Executions& executions, int threads, Counts& counts) {
    MemoryCounter(ir, executions, threads).count(program, counts);
}

std::map<BufferId, double> touched_bytes(const Ir& ir, std::span<const StmtId> statements,
                                         const std::set<VarId>& inside, const std::map<BufferId, double>& elements,
                                         Evaluator& values) {
    ReachFinder finder(values, [&](Expr e) -> std::optional<Reach> {
        if (e->op != Op::Var || !inside.contains(e->var()) || !ir[e->var()].range.bounded()) {
            return std::nullopt;
        }
        return Reach{finder(ir[e->var()].range.min).low, finder(ir[e->var()].range.max).high};
    });
    std::map<BufferId, std::optional<ReachBox>> boxes;
    std::vector<Expr> evaluated;
    for (const StmtId id : statements) {
        if (const auto* store = ir[id].as<Store>()) {
            widen(boxes[store->buffer], finder(store->coordinates));
        }
        std::ranges::copy(operands(ir[id]), std::back_inserter(evaluated));
    }
    for_each_node(evaluated, [&](Expr e) {
        if (e->is_load()) {
            widen(boxes[e->buffer()], finder(e->coordinates()));
        }
    });
    std::map<BufferId, double> bytes;
    for (const auto& [buffer, box] : boxes) {
        const BufferInfo& info = ir.buffers[buffer];
        const double all = elements.contains(buffer) ? elements.at(buffer) : elements_of(info, values);
        bytes[buffer] = box ? std::min(volume(*box), all) * info.type.bytes() : 0;
    }
    return bytes;
}

} // namespace lw
