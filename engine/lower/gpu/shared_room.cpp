#include "engine/lower/gpu/shared_room.h"

#include "engine/ir/operators.h"
#include "engine/ir/stmt_rewriter.h"

#include <algorithm>
#include <ranges>

namespace lw {
namespace {

/// Buffers that take turns in one piece of memory.
using Room = std::vector<SharedBuffer>;

Expr element_count(Ir& ir, const Allocate& allocate) {
    Expr count = ir.index(1);
    for (const Range& range : allocate.shape) {
        count = count * range.extent;
    }
    return count;
}

Expr element_count(Ir& ir, const Room& room) {
    Expr count = ir.index(1);
    for (const SharedBuffer& tenant : room) {
        count = max(count, element_count(ir, tenant.allocate));
    }
    return count;
}

bool surely_fit(const Ir& ir, const std::vector<SharedBuffer>& buffers) {
    int64_t total = 0;
    for (const SharedBuffer& buffer : buffers) {
        total += constant_bytes(ir, buffer.allocate).value_or(guaranteed_shared_bytes + 1);
    }
    return total <= guaranteed_shared_bytes;
}

/// Each takes the vacant room that is nearest to its size.
std::vector<Room> assign_rooms(Ir& ir, const std::vector<SharedBuffer>& buffers) {
    std::vector<Room> rooms;
    for (const SharedBuffer& buffer : buffers) {
        const auto is_vacant = [&](const Room& room) {
            const SharedBuffer& tenant = room.back();
            return !buffer.has_parts && !tenant.has_parts && tenant.last < buffer.first &&
                   ir.buffers[tenant.allocate.buffer].type == ir.buffers[buffer.allocate.buffer].type;
        };
        const auto misfit = [&](const Room& room) {
            return std::abs(as_int(element_count(ir, room) - element_count(ir, buffer.allocate)).value_or(INT32_MAX));
        };
        auto vacant = rooms | std::views::filter(is_vacant);
        const auto best = std::ranges::min_element(vacant, {}, misfit);
        (best == vacant.end() ? rooms.emplace_back() : *best).push_back(buffer);
    }
    return rooms;
}

/// Turns the accesses to tenants into accesses to their rooms, which have one dimension.
class TenantMover : public StmtRewriter {
public:
    using StmtRewriter::StmtRewriter;

    SharedBuffer move_in(const Room& room) {
        BufferInfo info = ir_.buffers[room.front().allocate.buffer];
        for (const SharedBuffer& tenant : std::span(room).subspan(1)) {
            info.name += "|" + ir_.buffers[tenant.allocate.buffer].name;
        }
        const BufferId buffer = ir_.buffers.add(std::move(info));
        for (const SharedBuffer& tenant : room) {
            tenants_[tenant.allocate.buffer] = {tenant.allocate, buffer};
        }
        return {room.front().site, {buffer, {{ir_.index(0), element_count(ir_, room)}}, {}, MemoryType::GpuShared}};
    }

private:
    struct Tenant {
        Allocate allocate;
        BufferId room;
    };

    StmtId rewrite(StmtId id) override {
        const auto* store = ir_[id].as<Store>();
        if (!store || !tenants_.contains(store->buffer)) {
            return copy(id);
        }
        const Tenant& tenant = tenants_.at(store->buffer);
        return ir_.add(after(id), Store{tenant.room,
                                        {offset(tenant, store->coordinates)},
                                        (*this)(store->value),
                                        {},
                                        rewrite_all(store->witness)});
    }

    Expr rewrite(Expr e) override {
        if (!e->is_load() || !tenants_.contains(e->buffer())) {
            return copy(e);
        }
        const Tenant& tenant = tenants_.at(e->buffer());
        const Expr at = offset(tenant, e->args);
        return load(ir_, tenant.room, {&at, 1});
    }

    Expr offset(const Tenant& tenant, std::span<const Expr> coordinates) {
        const Allocate& allocate = tenant.allocate;
        Expr sum = ir_.index(0);
        for (size_t i = coordinates.size(); i-- > 0;) {
            const size_t d = allocate.order.empty() ? i : allocate.order[i];
            sum = sum * allocate.shape[d].extent + (*this)(coordinates[d]);
        }
        return sum;
    }

    std::unordered_map<BufferId, Tenant> tenants_;
};

} // namespace

std::optional<int64_t> constant_bytes(const Ir& ir, const Allocate& allocate) {
    int64_t bytes = ir.buffers[allocate.buffer].type.bytes();
    for (const Range& range : allocate.shape) {
        const auto extent = as_int(range.extent);
        if (!extent) {
            return {};
        }
        bytes = std::min<int64_t>(bytes * std::max<int64_t>(*extent, 0), INT32_MAX);
    }
    return bytes;
}

StmtId share_room(Ir& ir, StmtId body, std::vector<SharedBuffer>& buffers) {
    // Sharing costs barriers, and the coordinates that people read.
    if (surely_fit(ir, buffers)) {
        return body;
    }
    const std::vector<Room> rooms = assign_rooms(ir, buffers);
    TenantMover mover(ir);
    buffers.clear();
    for (const Room& room : rooms) {
        buffers.push_back(room.size() == 1 ? room.front() : mover.move_in(room));
    }
    return mover.program(body);
}

} // namespace lw
