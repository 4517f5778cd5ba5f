#include "engine/analysis/nest_device.h"

#include "engine/analysis/coverage.h"
#include "engine/analysis/device_use.h"
#include "engine/analysis/marks.h"
#include "engine/ir/evaluate.h"
#include "engine/ir/kernel.h"
#include "engine/ir/rewrite.h"

#include <algorithm>

namespace lw {
namespace {

using Home = Nest::Allocation::Home;
using NodeList = std::vector<Nest::Node>;

/// Whether the values that are stored at this Point are computed by the node, or inside it.
bool computes_at(const Nest::Node& node, PlaceId point) {
    return (node.as<Nest::Compute>() && node.place == point) ||
           std::ranges::any_of(node.children, [&](const Nest::Node& child) { return computes_at(child, point); });
}

/// The Points that a statement stores at, in order.
std::vector<PlaceId> points_in(const Ir& ir, const LoopTree& tree, StmtId root) {
    std::vector<PlaceId> points;
    for_each_stmt(ir, root, [&](StmtId id) {
        const PlaceId place = ir[id].site.place;
        if (ir[id].as<Store>() && place && tree[place].kind == PlaceKind::Point) {
            points.push_back(place);
        }
    });
    return points;
}

bool is_thread_loop(const Nest::Node& node) {
    const auto* loop = node.as<Nest::Loop>();
    return loop && (loop->kind == LoopKind::GpuThread || loop->kind == LoopKind::GpuLane);
}

/// How many thread loops stand one inside the other, from this node inwards.
size_t thread_depth(const Nest::Node& node) {
    size_t depth = 0;
    for (const Nest::Node& child : node.children) {
        depth = std::max(depth, thread_depth(child));
    }
    return depth + (is_thread_loop(node) ? 1 : 0);
}

/// Wraps each outermost GPU loop in a Kernel, and says of all that is inside how it uses the block.
class KernelFinder {
public:
    KernelFinder(const Ir& ir, const Lowered& lowered, const DeviceTraffic& traffic, Evaluator& values)
        : ir_(ir), tree_(lowered.tree), traffic_(traffic), values_(values), constants_(ir) {
        for (const StmtId kernel : kernels_in(ir, lowered.program)) {
            kernels_.emplace_back(kernel, points_in(ir, tree_, kernel));
        }
    }

    void visit(NodeList& nodes) {
        for (Nest::Node& node : nodes) {
            const auto* loop = node.as<Nest::Loop>();
            if (loop && is_gpu(loop->kind)) {
                wrap(node);
            } else if (auto* storage = std::get_if<Nest::Allocation>(&node.what)) {
                note_sides(*storage, tree_[node.place]);
            } else {
                visit(node.children);
            }
        }
    }

private:
    void wrap(Nest::Node& loop) {
        std::optional<Nest::Kernel> launch;
        for (const auto& [kernel, points] : kernels_) {
            if (std::ranges::none_of(points, [&](PlaceId point) { return computes_at(loop, point); })) {
                continue;
            }
            if (launch) {
                launch->statements.push_back(kernel);
            } else {
                launch = launch_of(ir_, kernel, loop.skipped ? constants_ : values_);
            }
        }
        if (!launch) {
            return;
        }
        has_thread_loops_ = thread_depth(loop) > 0;
        describe_inside(loop, *launch, 1, false);
        Nest::Node kernel{.what = std::move(*launch),
                          .timed = loop.timed,
                          .key = loop.key + " (kernel)",
                          .stage = loop.stage,
                          .func = loop.func,
                          .name = loop.name,
                          .span = loop.span,
                          .skipped = loop.skipped};
        kernel.children.push_back(std::move(loop));
        loop = std::move(kernel);
    }

    void describe_inside(Nest::Node& node, const Nest::Kernel& kernel, Nest::Count threads, bool in_thread) {
        if (is_thread_loop(node)) {
            auto& loop = std::get<Nest::Loop>(node.what);
            const size_t axis = thread_depth(node) - 1;
            loop.block_extent = axis < kernel.threads.size() ? kernel.threads[axis] : std::nullopt;
            threads = times(threads, loop.trips);
        } else if (auto* storage = std::get_if<Nest::Allocation>(&node.what)) {
            note_memory(*storage, tree_[node.place], in_thread);
        } else if (auto* compute = std::get_if<Nest::Compute>(&node.what)) {
            note_idle_threads(*compute, kernel, threads);
        }
        for (Nest::Node& child : node.children) {
            describe_inside(child, kernel, threads, in_thread || is_thread_loop(node));
        }
    }

    void note_idle_threads(Nest::Compute& compute, const Nest::Kernel& kernel, Nest::Count used) const {
        const Nest::Count all = kernel.threads_per_block();
        if (has_thread_loops_ && used && all && *used < *all) {
            compute.busy_share = static_cast<double>(*used) / static_cast<double>(*all);
            compute.marks.push_back({"idle", fmt::format("{} of {} threads", *all - *used, *all)});
        }
    }

    void note_memory(Nest::Allocation& storage, const Place& place, bool in_thread) const {
        const StmtId made = place.buffers.empty() ? StmtId() : traffic_.allocation_of(place.buffers[0]);
        const MemoryType memory = made        ? ir_[made].as<Allocate>()->memory
                                  : in_thread ? MemoryType::Register
                                              : MemoryType::GpuShared;
        std::erase_if(storage.notes, [](const std::string& note) {
            return note == "on the heap" || note == "on the stack" || note == "in registers" ||
                   note == "in shared memory";
        });
        if (memory == MemoryType::Heap) {
            storage.notes.push_back(fmt::format("in device memory, for each {}", in_thread ? "thread" : "block"));
        } else {
            storage.home = memory == MemoryType::GpuShared ? Home::Shared : Home::Registers;
        }
    }

    void note_sides(Nest::Allocation& storage, const Place& place) const {
        const auto is_used_on = [&](MemorySide side) {
            return std::ranges::any_of(place.buffers, [&](BufferId one) { return traffic_.is_used_on(one, side); });
        };
        if (!storage.callers && is_used_on(MemorySide::Device)) {
            storage.home = is_used_on(MemorySide::Host) ? Home::Both : Home::Device;
        }
    }

    const Ir& ir_;
    const LoopTree& tree_;
    const DeviceTraffic& traffic_;
    Evaluator& values_;
    Evaluator constants_;
    /// With the Points that each stores at.
    std::vector<std::pair<StmtId, std::vector<PlaceId>>> kernels_;
    /// Without any, a block of the device runs several of the schedule's, and none of its threads is idle.
    bool has_thread_loops_ = false;
};

/// Puts a row for each Barrier and copy among the nodes. The loop tree has no place for them, so each is found by the
/// loops round it and the stores on either side.
class RowPlacer {
public:
    RowPlacer(const Pipeline& pipeline, const Lowered& lowered, const DeviceTraffic& traffic, Evaluator& values)
        : pipeline_(pipeline), ir_(*pipeline.ir), lowered_(lowered), traffic_(traffic), values_(values) {}

    void add_to(NodeList& roots) {
        gather(lowered_.program, {}, 0);
        for (const Row& row : rows_) {
            insert(roots, row, false);
        }
    }

private:
    struct Row {
        StmtId stmt;
        std::vector<PlaceId> loops;
        /// Indices into `points_`: those of the innermost loop or branch round it, and the first that follows it.
        size_t begin = 0;
        size_t next = 0;
        size_t end = 0;
        bool is_nested = false;
    };

    void gather(StmtId id, std::vector<PlaceId> loops, int depth) {
        const Stmt& stmt = ir_[id];
        const PlaceId place = stmt.site.place;
        if (stmt.as<Barrier>() || traffic_.copies(id)) {
            rows_.push_back({.stmt = id, .loops = loops, .next = points_.size()});
        } else if (stmt.as<Store>() && place && lowered_.tree[place].kind == PlaceKind::Point) {
            points_.push_back(place);
        }
        const For* loop = stmt.as<For>();
        // The thread loops of all stages have become one nest round the whole of a kernel's body.
        if (loop && !is_gpu(loop->kind)) {
            loops.push_back(place);
        }
        const bool is_scope = loop || stmt.as<If>();
        for (const StmtId child : children(stmt)) {
            const size_t first_row = rows_.size();
            const size_t begin = points_.size();
            gather(child, loops, depth + 1);
            if (is_scope) {
                close_scope(first_row, begin, true);
            }
        }
        if (depth == 0) {
            close_scope(0, 0, false);
        }
    }

    void close_scope(size_t first_row, size_t begin, bool is_nested) {
        for (size_t index = first_row; index < rows_.size() && begin < points_.size(); index++) {
            if (Row& row = rows_[index]; row.end == 0) {
                row.begin = begin;
                row.end = points_.size();
                row.is_nested = is_nested;
            }
        }
    }

    bool is_inside(const Nest::Node& node, const Row& row) const {
        const bool is_barrier = ir_[row.stmt].as<Barrier>() != nullptr;
        const auto* loop = node.as<Nest::Loop>();
        const auto holds = [&](size_t point) { return computes_at(node, points_[point]); };
        if (node.as<Nest::Kernel>() || (loop && loop->kind == LoopKind::GpuBlock)) {
            return is_barrier;
        }
        if (node.as<Nest::Branch>() && row.is_nested && holds(row.begin) && holds(row.end - 1)) {
            return true;
        }
        const bool is_between = row.begin < row.next && row.next < row.end && holds(row.next - 1) && holds(row.next);
        return (loop && std::ranges::count(row.loops, node.place) > 0) || (is_between && !node.children.empty());
    }

    /// A barrier follows the stores that it waits for, and a copy comes before those that need it.
    void insert(NodeList& nodes, const Row& row, bool skipped) {
        if (row.end == 0) {
            return;
        }
        const Transfer* transfer = ir_[row.stmt].as<Transfer>();
        const bool follows = transfer ? row.next == row.end : row.next > row.begin;
        const PlaceId point = points_[follows ? row.next - 1 : row.next];
        auto at = std::ranges::find_if(nodes, [&](const Nest::Node& node) { return computes_at(node, point); });
        if (at == nodes.end()) {
            return;
        }
        if (is_inside(*at, row)) {
            return insert(at->children, row, at->skipped);
        }
        Nest::Node made = transfer ? copy_node(*transfer, row) : barrier_node(*at, row);
        made.key += fmt::format(" {} {}", follows ? "after" : "before", at->key);
        made.skipped = skipped;
        // Unrolling and partitioning make several statements of one row.
        const auto twin = std::ranges::find(nodes, made.key, &Nest::Node::key);
        if (twin == nodes.end()) {
            const auto is_row = [](const Nest::Node& node) { return node.as<Nest::Copy>() != nullptr; };
            nodes.insert(follows ? std::find_if_not(at + 1, nodes.end(), is_row) : at, std::move(made));
        } else if (auto* copy = std::get_if<Nest::Copy>(&twin->what)) {
            copy->statements.push_back(row.stmt);
        }
    }

    Nest::Node barrier_node(const Nest::Node& neighbour, const Row& row) const {
        return {.what = Nest::Barrier{.fences_device_memory = ir_[row.stmt].as<Barrier>()->fences_device_memory},
                .key = "barrier",
                .stage = neighbour.stage,
                .func = neighbour.func,
                .name = neighbour.name,
                .span = ir_.span(ir_[row.stmt].site.origin)};
    }

    Nest::Node copy_node(const Transfer& transfer, const Row& row) const {
        const BufferInfo& buffer = ir_.buffers[transfer.buffer];
        const bool is_last = buffer.kind == BufferKind::Output && row.next == points_.size() && row.loops.empty();
        Nest::Copy copy{.to = transfer.to,
                        .bytes = traffic_.bytes_of(transfer.buffer, values_),
                        .outside_total = buffer.kind == BufferKind::Input || is_last,
                        .statements = {row.stmt}};
        const std::string key = fmt::format("{} {}", buffer.name, copy_direction(copy));
        return {.what = std::move(copy),
                .key = key,
                .stage = buffer.func ? pipeline_.funcs[buffer.func].stages.front() : StageId(),
                .func = buffer.func,
                .name = buffer.name,
                .span = ir_.span(buffer.origin)};
    }

    const Pipeline& pipeline_;
    const Ir& ir_;
    const Lowered& lowered_;
    const DeviceTraffic& traffic_;
    Evaluator& values_;
    /// The Point of each Store, in the order of the program.
    std::vector<PlaceId> points_;
    std::vector<Row> rows_;
};

} // namespace

void add_device_nodes(Nest& nest, const Pipeline& pipeline, const Lowered& lowered, Evaluator& values) {
    const Ir& ir = *pipeline.ir;
    nest.has_kernels = !kernels_in(ir, lowered.program).empty();
    if (nest.has_kernels) {
        const DeviceTraffic traffic(ir, lowered.program);
        KernelFinder(ir, lowered, traffic, values).visit(nest.roots);
        RowPlacer(pipeline, lowered, traffic, values).add_to(nest.roots);
    }
}

} // namespace lw
