#include "engine/ir/kernel.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/gpu/gpu_loops.h"
#include "engine/lower/passes.h"

#include <algorithm>
#include <array>
#include <set>

namespace lw {
namespace {

constexpr std::array both_sides = {MemorySide::Host, MemorySide::Device};

/// A flag for the host and one for the device.
struct BySide {
    std::array<bool, 2> flags{};

    bool& operator[](MemorySide side) { return flags[static_cast<size_t>(side)]; }
    bool operator[](MemorySide side) const { return flags[static_cast<size_t>(side)]; }
    auto count() const { return std::ranges::count(flags, true); }
};

/// What a statement does with a buffer that is allocated outside it.
struct BufferUse {
    BySide touches;
    BySide writes;

    /// Whether Transfers before the statement serve for all of it.
    bool is_settled() const { return touches.count() == 1 || writes.count() == 0; }
};

using BufferUses = std::map<BufferId, BufferUse>;

/// What is sure to be true of the two copies of a buffer.
struct Freshness {
    BySide is_current;
    /// The other copy is marked as stale.
    BySide is_only;
};

/// The cache is on the host: a hit writes these there, and a miss reads them there at its end.
std::vector<BufferId> cached_buffers(const Stmt& stmt) {
    return stmt.as<Cached>() ? stmt.as<Cached>()->buffers : std::vector<BufferId>();
}

class TransferPlacer {
public:
    TransferPlacer(Lowering& cx, StmtId program) : cx_(cx), ir_(cx.ir) {
        for (const StmtId kernel : kernels_in(ir_, program)) {
            for (const auto& [buffer, use] : uses_of(kernel, MemorySide::Host)) {
                mirrored_.insert(buffer);
            }
        }
    }

    StmtId place_all(StmtId program) {
        std::vector<StmtId> body = children(ir_[visit(program)]);
        const auto is_prologue = [&](StmtId stmt) { return ir_[stmt].as<Let>() || ir_[stmt].as<Check>(); };
        const std::vector<StmtId> claims = claim_outputs_in_place();
        body.insert(std::ranges::find_if_not(body, is_prologue), claims.begin(), claims.end());
        for (const Output& output : cx_.pipeline.outputs) {
            for (const BufferId buffer : output.buffers) {
                body.push_back(bring(site_of(output), buffer, MemorySide::Host, false));
            }
        }
        return ir_.block(site_after(ir_, program), body);
    }

private:
    Site site_of(const Output& output) const {
        const StageId pure = cx_.pipeline.funcs[output.func].stages.front();
        return {cx_.pipeline.stages[pure].origin, root_place, pure};
    }

    /// An output with `undef` keeps some of what the caller left in it, so that counts as written on the host.
    std::vector<StmtId> claim_outputs_in_place() {
        std::vector<StmtId> claims;
        for (const Output& output : cx_.pipeline.outputs) {
            const StageId pure = cx_.pipeline.funcs[output.func].stages.front();
            for (const BufferId buffer : output.buffers) {
                if (mirrored_.contains(buffer) && may_skip_stores(pure, output.buffers.size())) {
                    claims.push_back(ir_.add(site_of(output), Transfer{buffer, MemorySide::Host, true}));
                }
            }
        }
        return claims;
    }

    bool may_skip_stores(StageId stage, size_t values) const {
        return std::ranges::any_of(variants_of(cx_.pipeline, stage), [&](StageId variant) {
            const auto body = cx_.bodies.find(variant);
            const auto is_conditional = [](const StageBody::Write& write) { return bool(write.condition); };
            return body != cx_.bodies.end() &&
                   (body->second.writes.size() < values || std::ranges::any_of(body->second.writes, is_conditional));
        });
    }

    /// Gives the statement with the Transfers before it and inside it.
    StmtId visit(StmtId id) {
        const Stmt& stmt = ir_[id];
        std::vector<StmtId> body;
        for (const auto& [buffer, use] : served_before(id)) {
            for (const MemorySide side : both_sides) {
                body.push_back(use.touches[side] ? bring(stmt.site, buffer, side, use.writes[side]) : StmtId());
            }
        }
        body.push_back(stmt.as<Kernel>() ? id : visit_inside(id));
        std::erase(body, StmtId());
        return body.size() == 1 ? body.front() : ir_.block(stmt.site, body);
    }

    BufferUses served_before(StmtId id) {
        const Stmt& stmt = ir_[id];
        const bool repeats = stmt.as<For>() || stmt.as<Fork>();
        const bool is_host_work = !stmt.as<Block>() && !contains<Kernel>(ir_, id);
        if (!repeats && !is_host_work && !stmt.as<Kernel>()) {
            return own_uses(stmt, MemorySide::Host);
        }
        BufferUses uses = uses_of(id, MemorySide::Host);
        const bool waits = contains<Signal>(ir_, id);
        std::erase_if(uses, [&](const auto& entry) {
            const auto& [buffer, use] = entry;
            const FuncId func = ir_.buffers[buffer].func;
            const bool is_awaited = waits && func && cx_.pipeline.funcs[func].async_by && use.writes.count() == 0;
            return !use.is_settled() || is_awaited;
        });
        return uses;
    }

    StmtId visit_inside(StmtId id) {
        const Stmt& stmt = ir_[id];
        Stmt::Node node = stmt.node;
        if (auto* allocate = std::get_if<Allocate>(&node); allocate && mirrored_.contains(allocate->buffer)) {
            allocate->memory = MemoryType::Heap;
            known_.erase(allocate->buffer);
        }
        if (stmt.as<Block>() || stmt.as<Produce>() || children(stmt).empty()) {
            return map_children(ir_, id, std::move(node), [this](StmtId child) { return visit(child); });
        }
        if (stmt.as<For>() || stmt.as<Fork>()) {
            forget_unsettled(id, node);
        }
        // Each child may run any number of times, or not at all.
        const auto before = known_;
        auto after = known_;
        const StmtId result = map_children(ir_, id, std::move(node), [&](StmtId child) {
            known_ = before;
            std::vector<StmtId> body = {visit(child)};
            for (const BufferId buffer : cached_buffers(stmt)) {
                body.push_back(bring(stmt.site, buffer, MemorySide::Host, false));
            }
            keep_common(after);
            return ir_.block(ir_[child].site, body);
        });
        known_ = std::move(after);
        return result;
    }

    /// A buffer that goes back and forth is copied whole, so tasks that each work on a part of it must take turns.
    void forget_unsettled(StmtId id, Stmt::Node& node) {
        for (const auto& [buffer, use] : uses_of(id, MemorySide::Host)) {
            if (use.is_settled()) {
                continue;
            }
            known_.erase(buffer);
            if (auto* loop = std::get_if<For>(&node); loop && loop->kind == LoopKind::Parallel) {
                loop->kind = LoopKind::Serial;
                const Place& place = cx_.place(ir_[id].site.place);
                cx_.decline(place.func, {},
                            fmt::format("'{}' runs '{}' one turn after another: each copies '{}' to or from the device",
                                        cx_.pipeline.name_of(place.stage), ir_[place.name].name,
                                        ir_.buffers[buffer].name),
                            Declined::Kind::Parallel, ir_[id].site.place);
            }
        }
    }

    void keep_common(std::map<BufferId, Freshness>& other) {
        for (auto& [buffer, freshness] : other) {
            for (const MemorySide side : both_sides) {
                freshness.is_current[side] &= known_[buffer].is_current[side];
                freshness.is_only[side] &= known_[buffer].is_only[side];
            }
        }
    }

    /// Gives nothing if no Transfer is needed.
    StmtId bring(Site site, BufferId buffer, MemorySide side, bool will_write) {
        const bool is_host_input = side == MemorySide::Host && ir_.buffers[buffer].kind == BufferKind::Input;
        if (!mirrored_.contains(buffer) || is_host_input) {
            return {};
        }
        Freshness& known = known_[buffer];
        if (will_write ? known.is_only[side] : known.is_current[side]) {
            return {};
        }
        known.is_current = will_write ? BySide() : known.is_current;
        known.is_current[side] = true;
        known.is_only = {};
        known.is_only[side] = will_write;
        site.replaces = {};
        return ir_.add(site, Transfer{buffer, side, will_write});
    }

    BufferUses own_uses(const Stmt& stmt, MemorySide side) const {
        BufferUses uses;
        for_each_node(operands(stmt), [&](Expr e) {
            if (e->is_load() && ir_.buffers[e->buffer()].kind != BufferKind::Constant) {
                uses[e->buffer()].touches[side] = true;
            }
        });
        const auto* store = stmt.as<Store>();
        for (const BufferId buffer : store ? std::vector{store->buffer} : cached_buffers(stmt)) {
            uses[buffer].touches[side] = uses[buffer].writes[side] = true;
        }
        return uses;
    }

    const BufferUses& uses_of(StmtId id, MemorySide side) {
        if (const auto found = uses_.find(id); found != uses_.end()) {
            return found->second;
        }
        const Stmt& stmt = ir_[id];
        BufferUses uses = own_uses(stmt, side);
        for (const StmtId child : children(stmt)) {
            for (const auto& [buffer, use] : uses_of(child, stmt.as<Kernel>() ? MemorySide::Device : side)) {
                for (const MemorySide at : both_sides) {
                    uses[buffer].touches[at] |= use.touches[at];
                    uses[buffer].writes[at] |= use.writes[at];
                }
            }
            if (const auto* free = ir_[child].as<Free>()) {
                uses.erase(free->buffer);
            }
        }
        return uses_[id] = std::move(uses);
    }

    Lowering& cx_;
    Ir& ir_;
    /// The buffers that have a copy on each side.
    std::set<BufferId> mirrored_;
    std::unordered_map<StmtId, BufferUses> uses_;
    std::map<BufferId, Freshness> known_;
};

} // namespace

StmtId add_transfers(Lowering& cx, StmtId program) {
    return TransferPlacer(cx, program).place_all(program);
}

} // namespace lw
