#include "engine/backend/source/kernel_writer.h"

#include "engine/base/diagnostics.h"
#include "engine/ir/rewrite.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace lw::source {
namespace {

/// Lavapipe stops all loops of a thread, in silence, once they have made 65,535 turns between them.
constexpr int64_t safe_turns = 60'000;

} // namespace

void for_each_kernel(const Ir& ir, StmtId program, const std::function<void(const KernelSite&)>& visit) {
    std::unordered_map<BufferId, StmtId> allocations;
    for_each_stmt(ir, program, [&](StmtId id) {
        if (const auto* allocate = ir[id].as<Allocate>()) {
            allocations[allocate->buffer] = id;
        } else if (ir[id].as<Kernel>()) {
            visit({id, allocations});
        }
    });
}

KernelWriter::KernelWriter(const Ir& ir, const KernelSite& site, const Dialect& dialect, const KernelOptions& options)
    : ir_(ir), dialect_(dialect), parts_(parts_of(ir, site.kernel)), code_{.kernel = site.kernel},
      operations_(draft_, dialect, options.floats), indices_(draft_, operations_),
      memory_(ir, draft_, dialect, operations_, indices_),
      expressions_(ir, site.kernel, draft_, operations_, indices_, memory_),
      reports_(ir, code_, draft_, dialect, operations_, expressions_) {
    std::unordered_set<BufferId> own;
    for_each_stmt(ir, parts_.body, [&](StmtId id) {
        if (const auto* allocate = ir[id].as<Allocate>()) {
            own.insert(allocate->buffer);
        } else if (ir[id].as<Atomic>()) {
            for_each_stmt(ir, id, [&](StmtId inner) {
                const auto* store = ir[inner].as<Store>();
                if (store && !own.contains(store->buffer) && !plans_.contains(id)) {
                    plans_[id] = plan_atomic(ir, id, options.has_float_atomics);
                }
            });
        }
    });
    add_storages(site);
    loops_may_be_cut_ = options.checks_loops && most_turns(parts_.body) >= safe_turns;
    is_grouped_ = can_be_grouped();

    bind_positions(parts_.blocks);
    bind_positions(parts_.threads);
    draft_.stmt = site.kernel;
    reports_.begin(loops_may_be_cut_);
    write(parts_.body);
    draft_.stmt = site.kernel;
    reports_.end();
}

void KernelWriter::add_storages(const KernelSite& site) {
    std::set<BufferId> swapped;
    for (const auto& [atomic, plan] : plans_) {
        if (!plan.operand) {
            swapped.insert(ir_[plan.store].as<Store>()->buffer);
        }
    }
    std::set<BufferId> seen;
    for (const StmtId id : parts_.shared) {
        const Allocate& allocate = *ir_[id].as<Allocate>();
        draft_.stmt = id;
        seen.insert(allocate.buffer);
        memory_.add(allocate.buffer, &allocate, Storage::Space::Shared, swapped.contains(allocate.buffer));
    }
    std::set<BufferId> own;
    const auto touch = [&](BufferId buffer) {
        if (!own.contains(buffer) && seen.insert(buffer).second) {
            const bool is_internal = ir_.buffers[buffer].kind == BufferKind::Internal;
            memory_.add(buffer, is_internal ? ir_[site.allocations.at(buffer)].as<Allocate>() : nullptr,
                        Storage::Space::Device, swapped.contains(buffer));
        }
    };
    for_each_stmt(ir_, parts_.body, [&](StmtId id) {
        draft_.stmt = id;
        for_each_node(operands(ir_[id]), [&](Expr e) {
            if (e->is_load()) {
                touch(e->buffer());
            }
        });
        if (const auto* allocate = ir_[id].as<Allocate>()) {
            own.insert(allocate->buffer);
        } else if (const auto* store = ir_[id].as<Store>(); store && !own.contains(store->buffer)) {
            touch(store->buffer);
            memory_[store->buffer].is_written = true;
        }
    });
}

/// No more than `safe_turns`. Threads run in step, so both sides of a branch count, and so does the last test of a
/// loop.
int64_t KernelWriter::most_turns(StmtId id) const {
    if (const auto found = plans_.find(id); found != plans_.end() && !found->second.operand) {
        return safe_turns;
    }
    int64_t turns = 0;
    for (const StmtId child : children(ir_[id])) {
        turns += most_turns(child);
    }
    if (const auto* loop = ir_[id].as<For>()) {
        turns = (turns + 1) * (std::clamp<int64_t>(loop->extent->facts.high, 0, safe_turns) + 1);
    }
    return std::min(turns, safe_turns);
}

/// Blocks of one thread can share a group if they share nothing else.
bool KernelWriter::can_be_grouped() const {
    const auto has_one_turn = [&](StmtId loop) { return as_int(ir_[loop].as<For>()->extent) == 1; };
    bool waits = false;
    for_each_stmt(ir_, parts_.body, [&](StmtId id) { waits = waits || ir_[id].as<Barrier>(); });
    return !dialect_.position_in_grid().empty() && std::ranges::all_of(parts_.threads, has_one_turn) &&
           !has_one_turn(parts_.blocks[0]) && parts_.shared.empty() && !waits;
}

void KernelWriter::bind_positions(const std::vector<StmtId>& loops) {
    for (auto axis = static_cast<int>(loops.size()) - 1; axis >= 0; --axis) {
        const For& loop = *ir_[loops[axis]].as<For>();
        if (as_int(loop.extent) == 1) {
            expressions_.bind(loop.var, {});
            continue;
        }
        draft_.stmt = loops[axis];
        const Value position = draft_.symbol(ir_[loop.var].name);
        const bool spans_groups = is_grouped_ && loops[axis] == parts_.blocks[0];
        draft_.line(fmt::format("{} $0 = {};", dialect_.type(Type::index()),
                                spans_groups ? dialect_.position_in_grid() : dialect_.position(loop.kind, axis)),
                    {position});
        if (spans_groups) {
            const Value end = indices_.total(expressions_.index(loop.extent), ir_[loop.var].name + ".end");
            draft_.line("if ($0 >= $1) return;", {position, end});
        }
        expressions_.bind(loop.var, indices_.of(position));
    }
}

void KernelWriter::write(StmtId id) {
    if (!id) {
        return;
    }
    expressions_.begin_statement(id);
    if (atomic_ && !attempt_ && id == plans_.at(atomic_).step) {
        reports_.unless_failed([&] { write_step(plans_.at(atomic_)); });
    } else {
        write_plain(id);
    }
}

void KernelWriter::write_plain(StmtId id) {
    const Stmt& stmt = ir_[id];
    if (const auto* block = stmt.as<Block>()) {
        std::ranges::for_each(block->body, [&](StmtId child) { write(child); });
    } else if (const auto* let = stmt.as<Let>()) {
        expressions_.bind(*let);
    } else if (const auto* store = stmt.as<Store>()) {
        reports_.unless_failed([&] { write_store(*store); });
    } else if (const auto* branch = stmt.as<If>()) {
        write_branch(id, *branch);
    } else if (const auto* loop = stmt.as<For>()) {
        write_loop(*loop);
    } else if (const auto* allocate = stmt.as<Allocate>()) {
        write_allocate(*allocate);
    } else if (const auto* produce = stmt.as<Produce>()) {
        const auto holder = std::ranges::find(ir_.buffers, produce->func, &BufferInfo::func);
        draft_.comment(holder != ir_.buffers.end() ? "produce " + holder->name : "produce");
        write(produce->body);
    } else if (const auto* check = stmt.as<Check>()) {
        reports_.check(*check);
    } else if (const auto* print = stmt.as<Print>()) {
        reports_.unless_failed([&] { reports_.print(*print); });
    } else if (const auto* barrier = stmt.as<Barrier>()) {
        write_barrier(*barrier);
    } else if (const auto* atomic = stmt.as<Atomic>()) {
        atomic_ = plans_.contains(id) ? id : StmtId{};
        write(atomic->body);
        atomic_ = {};
    } else if (!stmt.as<Free>() && !stmt.as<Prefetch>()) {
        throw InternalError("a kernel holds a statement that only the host can run");
    }
}

void KernelWriter::write_store(const Store& store) {
    if (attempt_) {
        const Value word =
            memory_.encode(memory_[store.buffer], attempt_->at, attempt_->seen, expressions_.value(store.value));
        draft_.line("$0 = $1;", {attempt_->wanted, word});
        return;
    }
    struct Lane {
        std::vector<Index> point;
        Value value;
        Value mask;
    };
    // Every lane is read before any is written.
    std::vector<Lane> lanes;
    lanes.reserve(store.value->type.lanes);
    for (int lane = 0; lane < store.value->type.lanes; ++lane) {
        lanes.push_back({expressions_.point(store.coordinates, lane), expressions_.value(store.value, lane),
                         store.mask ? expressions_.value(store.mask, lane) : operations_.literal(Type::boolean(), 1)});
    }
    for (const auto& [point, value, mask] : lanes) {
        const auto known = operations_.constant(mask);
        if (!known) {
            draft_.open("if ($0) {", {mask});
            memory_.store(store.buffer, point, value);
            draft_.close();
        } else if (known->payload != 0) {
            memory_.store(store.buffer, point, value);
        }
    }
}

void KernelWriter::write_branch(StmtId id, const If& branch) {
    draft_.open("if ($0) {", {expressions_.value(branch.condition)});
    write(branch.then);
    if (branch.otherwise) {
        draft_.stmt = id;
        draft_.open_else();
        write(branch.otherwise);
    }
    draft_.close();
}

void KernelWriter::write_loop(const For& loop) {
    const std::string& name = ir_[loop.var].name;
    const Index min = expressions_.index(loop.min);
    if (as_int(loop.extent) == 1) {
        expressions_.bind(loop.var, min);
        write(loop.body);
        return;
    }
    Index past = min;
    past.add(expressions_.index(loop.extent), 1);
    const Value first = indices_.total(min, name + ".min");
    Value end = indices_.total(past, name + ".end");
    const Value counter = draft_.symbol(name);
    const std::string type = dialect_.type(Type::index());
    const auto nesting = loop.extent->facts.low > 0 ? Draft::Nesting::NonEmptyLoop : Draft::Nesting::Loop;
    if (loops_may_be_cut_) {
        end = loop.extent->facts.low >= 0 ? end : operations_.call("max", Type::index(), {end, first});
        draft_.line(type + " $0 = $1;", {counter, first});
        draft_.open("for (; $0 < $1; $0++) {", {counter, end}, nesting, counter);
    } else {
        draft_.open(fmt::format("for ({} $0 = $1; $0 < $2; $0++) {{", type), {counter, first, end}, nesting, counter);
    }
    draft_.suggest(end, name + ".end");
    expressions_.bind(loop.var, indices_.of(counter));
    memory_.forget();
    write(loop.body);
    draft_.close();
    if (loops_may_be_cut_) {
        // A driver could see that the loop's own test fails here, and drop it.
        reports_.check_loop("$0 != $1", {counter, end});
    }
}

void KernelWriter::write_allocate(const Allocate& allocate) {
    Storage& storage = memory_.add(allocate.buffer, &allocate, Storage::Space::Private, false);
    if (!storage.size->is_constant()) {
        throw InternalError("a thread's own storage has no constant size");
    }
    storage.is_written = true;
    for (size_t i = 0; i < allocate.shape.size(); ++i) {
        storage.dimensions[i].min = expressions_.index(allocate.shape[i].min);
    }
    draft_[storage.symbol].type = storage.stored;
    draft_.line(fmt::format("{} $0[{}];", dialect_.type(storage.stored), std::max<int64_t>(storage.size->constant, 1)),
                {storage.symbol});
}

void KernelWriter::write_barrier(const Barrier& barrier) {
    needs_coherence_ = needs_coherence_ || barrier.fences_device_memory;
    for (std::string& line : dialect_.barrier(barrier)) {
        draft_.line(std::move(line));
    }
    memory_.forget();
}

} // namespace lw::source
