#include "engine/lower/nests/witnesses.h"

#include "engine/ir/rewrite.h"

#include <algorithm>

namespace lw {
namespace {

const StageBody& body_at(const Lowering& cx, const WitnessSite& site) {
    return cx.bodies.at(cx.place(site.point).stage);
}

bool is_scatter(const StageBody::Write& write) {
    return std::ranges::any_of(write.args, [](Expr arg) { return arg->reads_memory; });
}

/// It has no coordinates if the write is a scatter.
Witness witness_at(const Lowering& cx, const WitnessSite& site, size_t index) {
    const StageBody& body = body_at(cx, site);
    const StageBody::Write& write = body.writes[index];
    const NestLoops::Unguarded& at = site.position.unguarded;
    Witness witness{.point = site.point,
                    .element = write.element,
                    .write = static_cast<int>(index),
                    .loops = site.loops,
                    .reduction = {at.coordinates.begin(), at.coordinates.begin() + std::ssize(body.domain)},
                    .is_past = at.is_past,
                    .is_shifted = at.is_shifted};
    Substitution values;
    for (size_t i = 0; i < body.vars.size(); i++) {
        values[body.vars[i].second] = at.coordinates[i];
    }
    for (const Expr arg : is_scatter(write) ? std::span<const Expr>() : write.args) {
        witness.coordinates.push_back(substitute(arg, values));
    }
    return witness;
}

} // namespace

std::vector<Expr> store_witness(Lowering& cx, const WitnessSite& site, size_t write, const std::vector<Expr>& stored) {
    std::vector<Expr> list;
    if (cx.options.witnesses) {
        Witness witness = witness_at(cx, site, write);
        if (is_scatter(body_at(cx, site).writes[write])) {
            witness.coordinates = stored;
        }
        append_witness(cx.ir, witness, list);
    }
    return list;
}

std::vector<Expr> guard_witness(Lowering& cx, const WitnessSite& site, PlaceId level) {
    if (!cx.options.witnesses) {
        return {};
    }
    std::vector<Witness::Loop> skipped;
    Substitution unbound;
    for (PlaceId at = site.point; at != level; at = cx.place(at).parent) {
        if (const Place& loop = cx.place(at); loop.kind == PlaceKind::Loop) {
            unbound[loop.var] = cx.ir.var(cx.ir.add({.name = cx.ir[loop.var].name}));
            skipped.insert(skipped.begin(), {at, unbound[loop.var], loop.range});
        }
    }
    std::vector<Expr> list;
    const std::vector<StageBody::Write>& writes = body_at(cx, site).writes;
    for (size_t write = 0; write < writes.size(); write++) {
        if (is_scatter(writes[write])) {
            continue;
        }
        Witness witness = witness_at(cx, site, write);
        witness.skipped = skipped;
        witness.reduction.clear();
        witness.is_past = cx.ir.constant(Type::boolean(), 1);
        witness.is_shifted = cx.ir.constant(Type::boolean(), 0);
        for (Expr& coordinate : witness.coordinates) {
            coordinate = substitute(coordinate, unbound);
        }
        append_witness(cx.ir, witness, list);
    }
    return list;
}

} // namespace lw
