#include "engine/lower/async/sides.h"

#include "engine/ir/rewrite.h"
#include "engine/lower/async/pacing.h"
#include "engine/lower/storage/accesses.h"
#include "engine/lower/witness/witness.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <unordered_set>

namespace lw {
namespace {

/// The Storage that a statement works for, if any.
PlaceId storage_served_by(const Lowering& cx, StmtId stmt) {
    for (PlaceId at = cx.ir[stmt].site.place; at; at = cx.place(at).parent) {
        if (cx.place(at).kind == PlaceKind::Storage || cx.place(at).storage) {
            return cx.place(at).storage ? cx.place(at).storage : at;
        }
    }
    return {};
}

/// Keeps the chosen statements, and what stands around them. Walks backwards, so that all the uses of a let have been
/// seen when it is reached.
class Slicer {
public:
    Slicer(Lowering& cx, std::function<bool(StmtId)> is_chosen)
        : cx_(cx), ir_(cx.ir), is_chosen_(std::move(is_chosen)) {}

    StmtId slice(StmtId id) {
        const Stmt& stmt = ir_[id];
        Stmt::Node node = stmt.node;
        const std::vector<StmtId*> bodies = child_fields(node);
        bool is_kept = false;
        for (StmtId* body : std::views::reverse(bodies)) {
            *body = *body ? slice(*body) : StmtId();
            is_kept |= bool(*body);
        }
        if (const auto* let = stmt.as<Let>()) {
            is_kept = used_.contains(let->var);
        } else if (bodies.empty() && !stmt.as<Block>()) {
            is_kept = is_chosen_(id);
        }
        if (!is_kept) {
            return {};
        }
        if (auto* branch = std::get_if<If>(&node)) {
            branch->then = branch->then ? branch->then : ir_.block(stmt.site, {});
            drop_stray_witness(ir_, *branch);
        }
        note_uses(stmt);
        if (stmt.as<Produce>() && !is_chosen_(id)) {
            return *bodies.front();
        }
        return map_children(ir_, id, std::move(node), std::identity());
    }

private:
    void note_uses(const Stmt& stmt) {
        std::vector<Expr> roots = operands(stmt);
        std::ranges::copy(witness_of(stmt), std::back_inserter(roots));
        if (const auto* let = stmt.as<Let>(); let && cx_.promises.contains(let->var)) {
            roots.push_back(cx_.promises.at(let->var));
        }
        for_each_node(roots, [&](Expr e) {
            if (e->op == Op::Var) {
                used_.insert(e->var());
            }
        });
    }

    Lowering& cx_;
    Ir& ir_;
    std::function<bool(StmtId)> is_chosen_;
    std::unordered_set<VarId> used_;
};

class SideSplitter {
public:
    SideSplitter(Lowering& cx, StmtId body, std::span<const PlaceId> productions)
        : cx_(cx), body_(body), productions_(productions), storage_(cx.place(productions.front()).storage) {
        for (PlaceId id{0}; id.index < cx.result.tree.size(); id.index++) {
            for (const BufferId buffer : cx.place(id).buffers) {
                storages_[buffer] = id;
            }
        }
        for_each_stmt(cx.ir, body, [&](StmtId stmt) {
            if (cx.ir[stmt].as<Produce>() || cx.ir[stmt].as<Store>()) {
                filled_.insert(storage_served_by(cx, stmt));
            }
        });
    }

    Sides split() {
        Sides sides;
        sides.producer = grow(producer_reads_, [this](StmtId stmt) { return is_producers(stmt); });
        sides.consumer = grow(consumer_reads_, [this](StmtId stmt) { return is_consumers(stmt); });
        for (const PlaceId read : producer_reads_) {
            if (read == storage_ || !goes_with_producer(read)) {
                continue;
            }
            // A consumer has the lower id. The producer reads one only through a guard around its production.
            if (consumer_reads_.contains(read) || read < storage_) {
                return {.shared = read};
            }
            if (!is_computed_inside(read)) {
                sides.taken_along.push_back(read);
            }
        }
        return sides;
    }

private:
    /// What a side reads decides what it must do, which may read more.
    StmtId grow(std::set<PlaceId>& reads, const std::function<bool(StmtId)>& is_chosen) {
        while (true) {
            const size_t known = reads.size();
            const StmtId side = cx_.ir.block(cx_.ir[body_].site, {Slicer(cx_, is_chosen).slice(body_)});
            for_each_read(cx_.ir, side, [&](BufferId buffer) {
                if (const auto found = storages_.find(buffer); found != storages_.end()) {
                    reads.insert(found->second);
                }
            });
            if (reads.size() == known) {
                return side;
            }
        }
    }

    bool goes_with_producer(PlaceId storage) const {
        return storage == storage_ || (filled_.contains(storage) && producer_reads_.contains(storage));
    }

    /// A production that is not forked here has no signals yet, so it must stay with the consumer that reads it.
    bool is_left_for_later(StmtId stmt) const {
        const PlaceId place = cx_.ir[stmt].site.place;
        return place && std::ranges::any_of(cx_.writers.at(storage_), [&](PlaceId production) {
                   return std::ranges::count(productions_, production) == 0 && cx_.is_inside(place, production);
               });
    }

    bool is_producers(StmtId stmt) const {
        if (is_left_for_later(stmt)) {
            return false;
        }
        const PlaceId served = storage_served_by(cx_, stmt);
        return is_consumer_signal(cx_, stmt) ? served != storage_ && producer_reads_.contains(served)
                                             : goes_with_producer(served);
    }

    bool is_consumers(StmtId stmt) const {
        return !is_producers(stmt) ||
               (is_consumer_signal(cx_, stmt) && consumer_reads_.contains(storage_served_by(cx_, stmt)));
    }

    bool is_computed_inside(PlaceId storage) const {
        return std::ranges::any_of(cx_.writers.at(storage_), [&](PlaceId production) {
            return cx_.is_inside(cx_.writers.at(storage).front(), production);
        });
    }

    Lowering& cx_;
    StmtId body_;
    std::span<const PlaceId> productions_;
    PlaceId storage_;
    std::unordered_map<BufferId, PlaceId> storages_;
    /// The storages that the body writes.
    std::set<PlaceId> filled_;
    std::set<PlaceId> producer_reads_;
    std::set<PlaceId> consumer_reads_;
};

} // namespace

Sides split_sides(Lowering& cx, StmtId body, std::span<const PlaceId> productions) {
    return SideSplitter(cx, body, productions).split();
}

} // namespace lw
