#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"
#include "engine/lower/bodies/conditions.h"
#include "engine/lower/passes.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

namespace lw {
namespace {

/// Works out what each statement touches, from the inside out. Taking one loop at a time keeps the result exact where
/// an inner loop's range depends on an outer loop.
class FootprintFinder {
public:
    explicit FootprintFinder(Lowering& cx) : cx_(cx), ir_(cx.ir) {}

    /// Stops at the lets of the root, so that the checks can speak in their names.
    Footprints of_program(StmtId program) { return of_statements(children(ir_[program])); }

private:
    Footprints of(StmtId id) {
        const Stmt& stmt = ir_[id];
        if (stmt.as<If>() && cx_.place(stmt.site.place).kind == PlaceKind::Choice) {
            return of_choice(*stmt.as<If>());
        }
        Footprints inside = of_statements(children(stmt));
        if (cx_.place(stmt.site.place).kind == PlaceKind::Point) {
            add_accesses(stmt, inside);
        }
        if (const auto* loop = stmt.as<For>()) {
            cx_.check_budget(stmt.site.origin);
            cx_.touched[stmt.site.place] = inside;
            IntervalFinder over_loop({{loop->var, ir_[loop->var].range}});
            for_each_interval(inside, [&](Interval& interval) { interval = over_loop(interval); });
            for (const auto& [buffer, box] : inside) {
                require_bounded(cx_, box, ir_.buffers[buffer].name, stmt.site.origin);
            }
        } else if (const auto* block = stmt.as<Block>()) {
            open_lets(block->body, inside);
        } else if (stmt.as<Produce>()) {
            add_unwritten(cx_.place(stmt.site.place), inside);
        }
        return inside;
    }

    /// A branch that does not run asks for nothing. If there is no other, the prologue has seen to it that it runs.
    Footprints of_choice(const If& branch) {
        if (!branch.otherwise) {
            return of(branch.then);
        }
        std::map<BufferId, Expr> outer = std::exchange(cx_.touched_when, {});
        Footprints all = of(branch.then);
        const std::map<BufferId, Expr> when_then = std::exchange(cx_.touched_when, {});
        for (const auto& [buffer, box] : of(branch.otherwise)) {
            all[buffer] = all.contains(buffer) ? choose_box(branch.condition, all.at(buffer), box) : box;
        }
        const auto when = [&](const std::map<BufferId, Expr>& conditions, BufferId buffer) {
            return conditions.contains(buffer) ? conditions.at(buffer) : ir_.constant(Type::boolean(), 0);
        };
        for (const BufferId buffer : std::views::keys(all)) {
            const Expr here = select(branch.condition, when(when_then, buffer), when(cx_.touched_when, buffer));
            outer[buffer] = binary(Op::Or, when(outer, buffer), here);
        }
        cx_.touched_when = std::move(outer);
        return all;
    }

    /// A value that is all `undef` is never stored, but its buffer needs a shape all the same.
    void add_unwritten(const Place& production, Footprints& footprints) const {
        for (const BufferId buffer : cx_.place(production.storage).buffers) {
            if (!footprints.contains(buffer)) {
                std::ranges::transform(production.region, std::back_inserter(footprints[buffer]), to_interval);
            }
        }
    }

    Footprints of_statements(const std::vector<StmtId>& statements) {
        Footprints all;
        for (const StmtId stmt : statements) {
            for (const auto& [buffer, box] : of(stmt)) {
                include(all[buffer], box);
            }
        }
        for (auto stmt = statements.begin(); stmt != statements.end(); ++stmt) {
            if (const auto* allocate = ir_[*stmt].as<Allocate>()) {
                // A shape may use the lets that stand before it, but not those after.
                Footprints own;
                own.insert(all.extract(allocate->buffer));
                open_lets({stmt, statements.end()}, own);
                record_shape(ir_[*stmt].site.place, own.at(allocate->buffer));
            }
        }
        return all;
    }

    void add_accesses(const Stmt& stmt, Footprints& footprints) {
        IntervalFinder any_data({});
        const std::vector<Expr>& guards = cx_.guards[stmt.site.place];
        const auto add = [&](BufferId buffer, std::span<const Expr> coordinates) {
            Box box;
            for (const Expr coordinate : coordinates) {
                box.push_back(any_data(ends_where(has_snapshots_ ? open_snapshots_(coordinate) : coordinate, guards)));
            }
            require_bounded(cx_, box, ir_.buffers[buffer].name, stmt.site.origin);
            include(footprints[buffer], box);
            cx_.touched_when[buffer] = ir_.constant(Type::boolean(), 1);
        };
        has_snapshots_ |= stmt.as<Let>() && ir_[stmt.as<Let>()->var].role == VarRole::Snapshot;
        if (const auto* store = stmt.as<Store>()) {
            add(store->buffer, store->coordinates);
        }
        for_each_node(operands(stmt), [&](Expr e) {
            if (e->is_load()) {
                add(e->buffer(), e->args);
            }
        });
    }

    static void for_each_interval(Footprints& footprints, const std::function<void(Interval&)>& change) {
        for (auto& [buffer, box] : footprints) {
            std::ranges::for_each(box, change);
        }
    }

    void open_lets(std::span<const StmtId> statements, Footprints& footprints) const {
        std::unordered_set<VarId> lets;
        for (const StmtId stmt : statements) {
            if (const auto* let = ir_[stmt].as<Let>()) {
                lets.insert(let->var);
            }
        }
        if (!lets.empty()) {
            Opener open([&](VarId var) { return lets.contains(var); });
            for_each_interval(footprints,
                              [&](Interval& interval) { interval = {open(interval.min), open(interval.max)}; });
        }
    }

    void record_shape(PlaceId storage, const Box& box) {
        std::vector<Range>& shape = cx_.place(storage).region;
        for (size_t d = 0; d < box.size(); d++) {
            // The buffers of a Tuple share one shape.
            const Interval all = d < shape.size() ? unite(to_interval(shape[d]), box[d]) : box[d];
            shape.resize(std::max(shape.size(), d + 1));
            shape[d] = {all.min, expand_sums(all.max - all.min + 1)};
        }
    }

    Lowering& cx_;
    Ir& ir_;
    bool has_snapshots_ = false;
    Opener open_snapshots_{[this](VarId var) { return ir_[var].role == VarRole::Snapshot; }};
};

} // namespace

StmtId find_footprints(Lowering& cx, StmtId program) {
    cx.touched[root_place] = FootprintFinder(cx).of_program(program);
    return program;
}

} // namespace lw
