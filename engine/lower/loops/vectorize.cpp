#include "engine/ir/rewrite.h"
#include "engine/lower/loops/lanes.h"
#include "engine/lower/loops/widen.h"
#include "engine/lower/passes.h"

#include <algorithm>

namespace lw {
namespace {

/// A thread or a cache entry is for one lane.
bool needs_single_lanes(const Ir& ir, StmtId loop) {
    bool needs = false;
    for_each_stmt(ir, loop, [&](StmtId id) { needs |= ir[id].as<Fork>() || ir[id].as<Cached>(); });
    return needs;
}

StmtId vectorize(Lowering& cx, StmtId id, bool in_tail) {
    const Stmt& stmt = cx.ir[id];
    const auto* loop = stmt.as<For>();
    if (!loop || loop->kind != LoopKind::Vector) {
        in_tail |= loop && loop->part == LoopPart::Tail;
        return map_children(cx.ir, id, stmt.node, [&](StmtId child) { return vectorize(cx, child, in_tail); });
    }
    cx.check_budget(stmt.site.origin);
    const OriginScope scope(cx.ir, stmt.site.origin);
    const Place& place = cx.place(stmt.site.place);
    const auto decline = [&](std::string_view reason) {
        const auto& loops = cx.pipeline.stages[place.stage].order.loops;
        cx.decline(place.func, std::ranges::find(loops, place.name, &LoopOrder::Loop::var)->marked_by,
                   fmt::format("'{}' runs '{}' lane by lane {}", cx.pipeline.name_of(place.stage),
                               cx.ir[place.name].name, reason),
                   Declined::Kind::Vector, stmt.site.place);
    };
    const bool is_serial = needs_single_lanes(cx.ir, id);
    const StmtId body = is_serial ? StmtId() : separate_lanes(cx.ir, *loop);
    if (!body) {
        decline(is_serial ? "because an async or memoized Func is computed inside it"
                          : "because each lane needs storage of a different size");
        For serial = *loop;
        serial.kind = LoopKind::Serial;
        return map_children(cx.ir, id, serial, std::identity());
    }
    const Widened widened = widen(cx, id, body, in_tail);
    if (!widened.fallback.empty()) {
        decline(widened.fallback);
    }
    return cx.ir.block(stmt.site, {widened.body});
}

} // namespace

StmtId vectorize_loops(Lowering& cx, StmtId program) {
    return vectorize(cx, program, false);
}

} // namespace lw
