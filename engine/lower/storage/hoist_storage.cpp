#include "engine/lower/storage/hoist_storage.h"

#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/prove.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/passes.h"
#include "engine/lower/storage/accesses.h"
#include "engine/lower/storage/levels.h"

#include <algorithm>

namespace lw {
namespace {

/// Turns min(a + c, b + c) into min(a, b) + c. An extent is a difference of two ends, and what they have in common
/// must cancel before intervals are taken, or it would count twice.
class CommonTermLifter : public ExprRewriter {
    Expr rewrite(Expr old) override {
        const Expr e = rewrite_operands(old);
        if ((e->op != Op::Min && e->op != Op::Max) || !is_index(e)) {
            return e;
        }
        const Linear second(e->args[1]);
        Linear common;
        std::ranges::copy_if(Linear(e->args[0]).terms, std::back_inserter(common.terms),
                             [&](const Linear::Term& term) { return std::ranges::count(second.terms, term) > 0; });
        const Expr shared = common.to_expr(*e->ir);
        return binary(e->op, e->args[0] - shared, e->args[1] - shared) + shared;
    }
};

/// Moves allocations out of loops. Each turn then keeps its region at the start of the same memory.
class StorageHoister {
public:
    StorageHoister(Lowering& cx, bool rings) : cx_(cx), ir_(cx.ir) {
        for (const PlaceId storage : internal_storages(cx)) {
            const std::vector<PlaceId> loops = hoisted_loops(cx, storage);
            if (!loops.empty() && bool(cx.func_at(storage).ring_buffer.directive) == rings) {
                outermost_[storage] = loops.front();
            }
        }
    }

    StmtId hoist_all(StmtId program) {
        if (outermost_.empty()) {
            return program;
        }
        const StmtId hoisted = hoist(program);
        return change_coordinates(ir_, hoisted, changes_);
    }

private:
    /// A storage on its way out.
    struct Rising {
        PlaceId storage;
        std::vector<StmtId> allocations;
        std::vector<Expr> extents;
    };

    StmtId hoist(StmtId id) {
        const Stmt& stmt = ir_[id];
        const OriginScope scope(ir_, stmt.site.origin);
        if ((stmt.as<Allocate>() || stmt.as<Free>()) && outermost_.contains(stmt.site.place)) {
            return stmt.as<Allocate>() ? lift(id) : StmtId();
        }
        std::vector<Rising> outer = std::exchange(rising_, {});
        StmtId result = map_children(ir_, id, stmt.node, [this](StmtId child) { return hoist(child); });
        for (Rising& rising : std::exchange(rising_, {})) {
            leave(stmt, rising.extents);
            if (loop_of(cx_, id) == outermost_.at(rising.storage)) {
                result = allocate_around(result, rising);
            } else {
                outer.push_back(std::move(rising));
            }
        }
        rising_ = std::move(outer);
        return result;
    }

    /// Leaves the names of the region's corner in place of the first Allocate of a storage.
    StmtId lift(StmtId id) {
        const Site site = site_after(ir_, id);
        if (!rising_.empty() && rising_.back().storage == site.place) {
            rising_.back().allocations.push_back(id);
            return {};
        }
        const Place& storage = cx_.place(site.place);
        Rising& rising = rising_.emplace_back(Rising{site.place, {id}});
        std::vector<StmtId> lets;
        const auto named = [&](const std::string& name, Expr value) {
            if (value->args.empty()) {
                return value;
            }
            const VarId var = ir_.define(cx_.func_at(site.place).name + name, VarRole::Bound, value);
            lets.push_back(ir_.add(site, Let{var, value}));
            return ir_.var(var);
        };
        std::vector<Expr> corner;
        for (const auto& [min, extent] : ir_[id].as<Allocate>()->shape) {
            corner.push_back(named(fmt::format(".{}.base", cx_.dimension_name(storage.func, corner.size())), min));
            rising.extents.push_back(extent);
        }
        const bool has_ring = bool(cx_.func_at(site.place).ring_buffer.directive);
        const Expr slot = has_ring ? named(".slot", slot_of(site.place)) : Expr();
        for (const BufferId buffer : storage.buffers) {
            changes_[buffer] = [corner, slot](std::vector<Expr>& coordinates) {
                std::ranges::transform(coordinates, corner, coordinates.begin(), std::minus());
                if (slot) {
                    coordinates.push_back(slot);
                }
            };
        }
        return ir_.block(site, lets);
    }

    Expr slot_of(PlaceId storage) const {
        Expr slot = ir_.index(0);
        for (const PlaceId id : hoisted_loops(cx_, storage)) {
            const Place& loop = cx_.place(id);
            slot = (slot * loop.range.extent + ir_.var(loop.var) - loop.range.min) % ring_size(cx_, storage);
        }
        return slot;
    }

    /// Makes the extents hold outside a statement.
    void leave(const Stmt& stmt, std::vector<Expr>& extents) const {
        for (Expr& extent : extents) {
            if (const auto* loop = stmt.as<For>()) {
                extent = largest_in_loop(extent, loop->var);
            } else if (const auto* block = stmt.as<Block>()) {
                const auto is_bound_here = [&](VarId var) {
                    return std::ranges::any_of(block->body, [&](StmtId inner) {
                        return ir_[inner].as<Let>() && ir_[inner].as<Let>()->var == var;
                    });
                };
                extent = Opener(is_bound_here)(extent);
            }
            if (!extent) {
                throw InternalError("a hoisted allocation has no largest size");
            }
        }
    }

    StmtId allocate_around(StmtId loop, const Rising& rising) {
        const Func& func = cx_.func_at(rising.storage);
        std::vector<StmtId> body;
        std::vector<Range>& shape = cx_.place(rising.storage).region;
        for (size_t d = 0; d < shape.size(); d++) {
            shape[d] = {ir_.index(0), rising.extents[d]};
        }
        if (func.ring_buffer.directive) {
            const Expr slots = positive_setting(cx_, rising.storage, func.ring_buffer, "a ring buffer", body);
            shape.push_back({ir_.index(0), slots});
            require_constant_ring(func);
        }
        std::vector<StmtId> frees;
        for (const StmtId old : rising.allocations) {
            Allocate allocate = *ir_[old].as<Allocate>();
            allocate.shape = shape;
            if (!allocate.order.empty() && func.ring_buffer.directive) {
                allocate.order.push_back(static_cast<int>(allocate.order.size()));
            }
            frees.push_back(ir_.add(ir_[old].site, Free{allocate.buffer}));
            body.push_back(ir_.add(site_after(ir_, old), std::move(allocate)));
        }
        body.push_back(loop);
        std::ranges::copy(frees, std::back_inserter(body));
        return ir_.block(ir_[loop].site, body);
    }

    void require_constant_ring(const Func& func) const {
        if (func.memory == MemoryType::Register && !as_int(cx_.known(func.ring_buffer.value))) {
            const Span span = cx_.pipeline.span_of(func.memory_by);
            cx_.diagnostics
                .error(span, "'{}' cannot be stored in registers: the size of its ring buffer is not a constant",
                       func.name)
                .fix(span, "store_in(MemoryType::Stack)");
            throw Rejected();
        }
    }

    Lowering& cx_;
    Ir& ir_;
    /// For each storage that is to be moved, the last loop that it leaves.
    std::unordered_map<PlaceId, PlaceId> outermost_;
    /// Those that have left the statements before this one in its Block.
    std::vector<Rising> rising_;
    std::unordered_map<BufferId, CoordinateChange> changes_;
};

} // namespace

std::vector<PlaceId> hoisted_loops(const Lowering& cx, PlaceId storage) {
    const Place& place = cx.place(storage);
    return place.hoisted_to ? loops_between(cx, place.hoisted_to, place.parent) : std::vector<PlaceId>();
}

Expr largest_in_loop(Expr extent, VarId loop) {
    return IntervalFinder({{loop, (*extent->ir)[loop].range}})(CommonTermLifter()(extent)).max;
}

Expr ring_size(const Lowering& cx, PlaceId storage) {
    return max(cx.known(cx.func_at(storage).ring_buffer.value), cx.ir.index(1));
}

StmtId add_ring_buffers(Lowering& cx, StmtId program) {
    return StorageHoister(cx, true).hoist_all(program);
}

StmtId hoist_storage(Lowering& cx, StmtId program) {
    return StorageHoister(cx, false).hoist_all(program);
}

} // namespace lw
