#include "engine/lower/machine/idioms/kept_sums.h"

#include "engine/ir/rewrite.h"

#include <algorithm>
#include <map>

namespace lw::machine {

namespace {

/// No processor has registers for more, and each pair of places is compared.
constexpr size_t most_places = 64;

/// The lanes of one coordinate: base, base + step, and so on.
struct Run {
    Expr base;
    int64_t step = 0;
};

std::optional<Run> run_of(Expr coordinate) {
    if (!coordinate->type.is_vector()) {
        return Run{coordinate};
    }
    const bool is_ramp = coordinate->op == Op::Ramp && coordinate->args[1]->op == Op::Constant;
    if ((!is_ramp && coordinate->op != Op::Broadcast) || coordinate->args[0]->type.is_vector()) {
        return {};
    }
    const int64_t step = is_ramp ? coordinate->args[1]->facts.low : 0;
    return step >= 0 ? std::optional(Run{coordinate->args[0], step}) : std::nullopt;
}

/// The accesses to one buffer that have the same coordinates.
struct Spot {
    std::span<const Expr> coordinates;
    int lanes = 1;
    const Store* store = nullptr;
};

class SumFinder {
public:
    SumFinder(const Ir& ir, Values& values) : ir_(ir), values_(values) {}

    std::vector<const Store*> find(StmtId loop) {
        for_each_stmt(ir_, loop, [&](StmtId id) { note(ir_[id], id == loop); });
        std::vector<const Store*> sums;
        if (!is_plain_ || !may_have_sums()) {
            return sums;
        }
        for_each_node(operands_, [&](Expr e) {
            if (e->is_load() && spots_.contains(e->buffer())) {
                note_access(e->buffer(), {e->coordinates(), e->type.lanes}, e->op == Op::MaskedLoad);
            }
        });
        for (const auto& [buffer, spots] : spots_) {
            if (can_keep(buffer, spots)) {
                std::ranges::transform(spots, std::back_inserter(sums), &Spot::store);
            }
        }
        std::erase(sums, nullptr);
        return sums;
    }

private:
    /// Each store must be certain to run, since its place is read before the loop and written after it.
    void note(const Stmt& stmt, bool is_outermost) {
        if (!is_plain_) {
            return;
        }
        if (const auto* loop = stmt.as<For>()) {
            is_plain_ = loop->kind == LoopKind::Serial && (is_outermost || loop->extent->facts.low >= 1);
            varying_.insert(loop->var);
        } else if (const auto* let = stmt.as<Let>()) {
            note_let(*let);
        } else if (const auto* store = stmt.as<Store>()) {
            note_access(store->buffer, {store->coordinates, store->value->type.lanes, store}, !!store->mask);
        } else {
            is_plain_ = stmt.as<Block>() || stmt.as<Prefetch>();
        }
        std::ranges::copy_if(operands(stmt), std::back_inserter(operands_), [](Expr e) { return !!e; });
    }

    /// One that is the same in each turn is bound now, so that it can be used before the loop.
    void note_let(const Let& let) {
        if (varies({&let.value, 1})) {
            varying_.insert(let.var);
        } else {
            values_.bind(let);
        }
    }

    bool varies(std::span<const Expr> list) const {
        bool found = false;
        for_each_node(list,
                      [&](Expr e) { found |= e->reads_memory || (e->op == Op::Var && varying_.contains(e->var())); });
        return found;
    }

    void note_access(BufferId buffer, const Spot& access, bool is_masked) {
        std::vector<Spot>& spots = spots_[buffer];
        if (is_masked || spots.size() > most_places) {
            refused_.insert(buffer);
        } else if (std::ranges::none_of(spots, [&](const Spot& spot) {
                       return spot.lanes == access.lanes && std::ranges::equal(spot.coordinates, access.coordinates);
                   })) {
            spots.push_back(access);
        }
    }

    /// A quick look at the stores alone, which settles most loops.
    bool may_have_sums() const {
        return std::ranges::any_of(
            spots_, [&](const auto& entry) { return entry.second.size() > 1 && stays(entry.second.front()); });
    }

    bool can_keep(BufferId buffer, const std::vector<Spot>& spots) {
        if (refused_.contains(buffer) || spots.size() < 2 || values_.is_on_own_stack(buffer) ||
            !std::ranges::all_of(spots, [&](const Spot& spot) { return stays(spot); })) {
            return false;
        }
        // Stores come first, and two loads may overlap.
        for (size_t first = 0; first < spots.size() && spots[first].store; ++first) {
            for (size_t second = first + 1; second < spots.size(); ++second) {
                if (!are_apart(spots[first], spots[second])) {
                    return false;
                }
            }
        }
        return true;
    }

    /// Whether it is the same in each turn, and has an element of its own for each lane.
    bool stays(const Spot& spot) const {
        bool moves = varies(spot.coordinates);
        bool spreads = spot.lanes == 1;
        for (const Expr coordinate : spot.coordinates) {
            const std::optional<Run> run = run_of(coordinate);
            moves |= !run;
            spreads |= run && run->step > 0;
        }
        return !moves && spreads;
    }

    bool are_apart(const Spot& a, const Spot& b) {
        for (size_t d = 0; d < a.coordinates.size(); ++d) {
            const Run first = *run_of(a.coordinates[d]);
            const Run second = *run_of(b.coordinates[d]);
            const Sum distance = values_.index(second.base) - values_.index(first.base);
            if (distance.is_constant() &&
                (distance.constant > first.step * (a.lanes - 1) || -distance.constant > second.step * (b.lanes - 1))) {
                return true;
            }
        }
        return false;
    }

    const Ir& ir_;
    Values& values_;
    bool is_plain_ = true;
    std::unordered_set<VarId> varying_;
    std::vector<Expr> operands_;
    /// Of the buffers that the loop writes.
    std::map<BufferId, std::vector<Spot>> spots_;
    std::unordered_set<BufferId> refused_;
};

} // namespace

std::vector<const Store*> sums_to_keep(const Ir& ir, StmtId loop, Values& values) {
    return SumFinder(ir, values).find(loop);
}

} // namespace lw::machine
