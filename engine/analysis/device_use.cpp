#include "engine/analysis/device_use.h"

#include "engine/analysis/coverage.h"
#include "engine/ir/kernel.h"

namespace lw {

Nest::Kernel launch_of(const Ir& ir, StmtId kernel, Evaluator& values) {
    const KernelParts parts = parts_of(ir, kernel);
    Nest::Kernel launch{.statements = {kernel}};
    for (const StmtId loop : parts.blocks) {
        launch.blocks.push_back(extent_value(ir[loop].as<For>()->extent, values));
    }
    for (const StmtId loop : parts.threads) {
        launch.threads.push_back(extent_value(ir[loop].as<For>()->extent, values));
    }
    for (const StmtId id : parts.shared) {
        const Allocate& storage = *ir[id].as<Allocate>();
        const Nest::Count bytes = storage_bytes(ir, {&storage.buffer, 1}, extent_values(storage.shape, values));
        launch.shared_bytes = bytes && launch.shared_bytes ? Nest::Count(*launch.shared_bytes + *bytes) : std::nullopt;
    }
    return launch;
}

DeviceTraffic::DeviceTraffic(const Ir& ir, StmtId program) : ir_(ir) {
    Copies stale;
    for (BufferId buffer{0}; buffer.index < ir.buffers.size(); buffer.index++) {
        if (ir.buffers[buffer].kind == BufferKind::Input) {
            stale.insert({buffer, MemorySide::Device});
        }
    }
    follow(program, stale);
}

void DeviceTraffic::follow(StmtId id, Copies& stale) {
    const Stmt& stmt = ir_[id];
    if (const auto* transfer = stmt.as<Transfer>()) {
        used_.insert({transfer->buffer, transfer->to});
        if (stale.erase({transfer->buffer, transfer->to}) > 0) {
            copying_.insert(id);
        }
        if (transfer->will_write) {
            stale.insert({transfer->buffer, transfer->to == MemorySide::Host ? MemorySide::Device : MemorySide::Host});
        }
    } else if (const auto* storage = stmt.as<Allocate>()) {
        allocations_.emplace(storage->buffer, id);
    } else if (const auto* freed = stmt.as<Free>()) {
        stale.erase({freed->buffer, MemorySide::Host});
        stale.erase({freed->buffer, MemorySide::Device});
    } else if (const auto* choice = stmt.as<If>()) {
        Copies otherwise = stale;
        follow(choice->then, stale);
        if (choice->otherwise) {
            follow(choice->otherwise, otherwise);
        }
        stale.merge(otherwise);
    } else if (const auto* loop = stmt.as<For>()) {
        const Copies before = stale;
        follow(loop->body, stale);
        // The second turn finds what the first left.
        if (stale != before) {
            follow(loop->body, stale);
        }
    } else {
        for (const StmtId child : children(stmt)) {
            follow(child, stale);
        }
    }
}

StmtId DeviceTraffic::allocation_of(BufferId buffer) const {
    const auto found = allocations_.find(buffer);
    return found != allocations_.end() ? found->second : StmtId();
}

Nest::Count DeviceTraffic::bytes_of(BufferId buffer, Evaluator& values) const {
    std::vector<Nest::Count> extents;
    if (const StmtId storage = allocation_of(buffer)) {
        extents = extent_values(ir_[storage].as<Allocate>()->shape, values);
    } else {
        for (const BufferInfo::Dimension& dimension : ir_.buffers[buffer].dimensions) {
            extents.push_back(extent_value(dimension.extent, values));
        }
    }
    return storage_bytes(ir_, {&buffer, 1}, extents);
}

} // namespace lw
