#include "engine/lower/witness/witness.h"

#include "engine/ir/rewrite.h"

namespace lw {
namespace {

class WitnessReader {
public:
    explicit WitnessReader(std::span<const Expr> list) : rest_(list) {}

    bool is_done() const { return rest_.empty(); }

    /// The parts of a braced list are evaluated in their order.
    Witness witness() {
        return {{number()}, number(), number(), loops(), loops(), expressions(), expressions(), next(), next()};
    }

private:
    Expr next() {
        const Expr first = rest_.front();
        rest_ = rest_.subspan(1);
        return first;
    }

    int32_t number() { return static_cast<int32_t>(as_int(next()).value()); }

    std::vector<Expr> expressions() {
        std::vector<Expr> list(number());
        for (Expr& e : list) {
            e = next();
        }
        return list;
    }

    std::vector<Witness::Loop> loops() {
        std::vector<Witness::Loop> list(number());
        for (Witness::Loop& loop : list) {
            loop = {{number()}, next(), {next(), next()}};
        }
        return list;
    }

    std::span<const Expr> rest_;
};

} // namespace

void append_witness(Ir& ir, const Witness& witness, std::vector<Expr>& list) {
    list.insert(list.end(), {ir.index(witness.point.index), ir.index(witness.element), ir.index(witness.write)});
    for (const auto* loops : {&witness.loops, &witness.skipped}) {
        list.push_back(ir.index(std::ssize(*loops)));
        for (const Witness::Loop& loop : *loops) {
            list.insert(list.end(), {ir.index(loop.place.index), loop.value, loop.range.min, loop.range.extent});
        }
    }
    for (const auto* expressions : {&witness.coordinates, &witness.reduction}) {
        list.push_back(ir.index(std::ssize(*expressions)));
        list.insert(list.end(), expressions->begin(), expressions->end());
    }
    list.insert(list.end(), {witness.is_past, witness.is_shifted});
}

std::vector<Witness> witnesses_in(std::span<const Expr> list) {
    std::vector<Witness> witnesses;
    for (WitnessReader reader(list); !reader.is_done();) {
        witnesses.push_back(reader.witness());
    }
    return witnesses;
}

void drop_stray_witness(const Ir& ir, If& guard) {
    if (guard.witness.empty()) {
        return;
    }
    const PlaceId point = witnesses_in(guard.witness).front().point;
    bool stores = false;
    for_each_stmt(ir, guard.then, [&](StmtId id) { stores |= ir[id].as<Store>() && ir[id].site.place == point; });
    if (!stores) {
        guard.witness.clear();
    }
}

std::span<const Expr> witness_of(const Stmt& stmt) {
    if (const auto* store = stmt.as<Store>()) {
        return store->witness;
    }
    const auto* branch = stmt.as<If>();
    return branch ? branch->witness : std::span<const Expr>();
}

} // namespace lw
