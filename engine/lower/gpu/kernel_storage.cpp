#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/gpu/gpu_loops.h"
#include "engine/lower/gpu/shared_room.h"
#include "engine/lower/passes.h"

#include <algorithm>
#include <ranges>

namespace lw {
namespace {

/// Decides where each allocation in one Kernel lives, and takes out those that are not a thread's own.
class KernelStoragePlacer {
public:
    KernelStoragePlacer(Lowering& cx, StmtId kernel) : cx_(cx), ir_(cx.ir), kernel_(kernel), bounds_(cx, kernel) {}

    StmtId place_all() {
        const Site site = site_after(ir_, kernel_);
        StmtId body = visit(ir_[kernel_].as<Kernel>()->body, true);
        body = share_room(ir_, change_coordinates(ir_, body, changes_), shared_);
        std::vector<StmtId> allocations;
        allocations.reserve(shared_.size());
        for (const SharedBuffer& buffer : shared_) {
            allocations.push_back(ir_.add(buffer.site, buffer.allocate));
        }
        return allocated_around(on_device_, ir_.add(site, Kernel{allocated_around(allocations, body)}));
    }

private:
    enum class Home : uint8_t { Thread, Shared, Device };

    /// `is_alone` says that one thread runs all of the Block in which the statement stands.
    StmtId visit(StmtId id, bool is_alone) {
        const Stmt& stmt = ir_[id];
        if (stmt.as<Allocate>()) {
            return place(id, is_alone);
        }
        if (const auto* free = stmt.as<Free>(); free && changes_.contains(free->buffer)) {
            for (SharedBuffer& buffer : shared_) {
                buffer.last = buffer.allocate.buffer == free->buffer ? ++clock_ : buffer.last;
            }
            return {};
        }
        const auto* loop = stmt.as<For>();
        const size_t outer = at_once_.size();
        if (loop && (is_gpu(loop->kind) || loop->kind == LoopKind::Vector)) {
            at_once_.push_back(id);
        }
        is_alone = stmt.as<Block>() ? loop_depth(ir_, id, is_thread_loop) == 0 : is_alone;
        const StmtId result = map_children(ir_, id, stmt.node, [&](StmtId child) { return visit(child, is_alone); });
        at_once_.resize(outer);
        return result;
    }

    StmtId place(StmtId id, bool is_alone) {
        const Allocate& old = *ir_[id].as<Allocate>();
        Allocate sized = old;
        bool is_tight = true;
        for (Range& range : sized.shape) {
            const LaunchBounds::Bound bound = bounds_(range.extent, id);
            range.extent = max(bound.value, ir_.index(1));
            is_tight &= bound.is_tight;
        }
        const Home home = home_of(sized, is_alone, is_tight);
        if (home == Home::Thread) {
            return ir_.add(site_after(ir_, id), std::move(sized));
        }
        const Allocate lifted = with_parts(std::move(sized), home);
        Site site = site_after(ir_, id);
        const DirectiveId memory_by = cx_.func_at(site.place).memory_by;
        site.origin = memory_by ? cx_.pipeline.directives[memory_by].origin : site.origin;
        if (home == Home::Shared) {
            shared_.push_back({site, lifted, ++clock_, 0, lifted.shape.size() > old.shape.size()});
        } else {
            on_device_.push_back(ir_.add(site, lifted));
        }
        return {};
    }

    Home home_of(const Allocate& sized, bool is_alone, bool is_tight) {
        constexpr int64_t small_bytes = 1024;
        if (sized.memory == MemoryType::Heap || sized.memory == MemoryType::GpuShared) {
            return sized.memory == MemoryType::Heap ? Home::Device : Home::Shared;
        }
        const auto bytes = constant_bytes(ir_, sized);
        const bool is_in_thread =
            std::ranges::any_of(at_once_, [&](StmtId loop) { return is_thread_loop(ir_[loop].as<For>()->kind); });
        if (is_alone && bytes && (is_in_thread || *bytes <= small_bytes || sized.memory != MemoryType::Auto)) {
            return Home::Thread;
        }
        if ((is_alone && is_in_thread) || !is_tight) {
            return Home::Device;
        }
        if (sized.memory == MemoryType::Auto && !is_in_thread) {
            return Home::Shared;
        }
        // Halide would spread this over the registers of its threads, so it must not be refused for want of room.
        const auto total = constant_bytes(ir_, with_parts(sized, Home::Shared));
        if (!total || borrowed_bytes_ + *total > guaranteed_shared_bytes) {
            return Home::Device;
        }
        borrowed_bytes_ += *total;
        return Home::Shared;
    }

    /// Moves the mins to zero, and adds a dimension for each loop whose turns would otherwise meet in this home.
    Allocate with_parts(Allocate allocate, Home home) {
        std::vector<Expr> corner;
        corner.reserve(allocate.shape.size());
        for (Range& range : allocate.shape) {
            corner.push_back(std::exchange(range.min, ir_.index(0)));
        }
        std::vector<Expr> part;
        for (const StmtId id : std::views::reverse(at_once_)) {
            const For& loop = *ir_[id].as<For>();
            if ((home == Home::Shared && is_block_loop(loop.kind)) || as_int(loop.extent) == 1) {
                continue;
            }
            part.push_back(ir_.var(loop.var) - loop.min);
            allocate.shape.push_back({ir_.index(0), bounds_(loop.extent, id).value});
            if (!allocate.order.empty()) {
                allocate.order.push_back(static_cast<int>(allocate.order.size()));
            }
        }
        allocate.memory = home == Home::Shared ? MemoryType::GpuShared : MemoryType::Heap;
        changes_[allocate.buffer] = [corner, part](std::vector<Expr>& coordinates) {
            std::ranges::transform(coordinates, corner, coordinates.begin(), std::minus());
            coordinates.insert(coordinates.end(), part.begin(), part.end());
        };
        return allocate;
    }

    StmtId allocated_around(const std::vector<StmtId>& allocations, StmtId stmt) {
        std::vector<StmtId> body = allocations;
        body.push_back(stmt);
        for (const StmtId allocation : allocations) {
            body.push_back(ir_.add(ir_[allocation].site, Free{ir_[allocation].as<Allocate>()->buffer}));
        }
        return allocations.empty() ? stmt : ir_.block(ir_[kernel_].site, body);
    }

    Lowering& cx_;
    Ir& ir_;
    StmtId kernel_;
    LaunchBounds bounds_;
    /// The GPU and vector loops around the current statement, outermost first.
    std::vector<StmtId> at_once_;
    std::vector<SharedBuffer> shared_;
    std::vector<StmtId> on_device_;
    std::unordered_map<BufferId, CoordinateChange> changes_;
    int clock_ = 0;
    /// Of the shared memory that stands in for registers.
    int64_t borrowed_bytes_ = 0;
};

} // namespace

StmtId place_kernel_storage(Lowering& cx, StmtId program) {
    return map_kernels(cx.ir, program, [&](StmtId kernel) { return KernelStoragePlacer(cx, kernel).place_all(); });
}

} // namespace lw
