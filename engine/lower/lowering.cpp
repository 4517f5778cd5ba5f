#include "engine/lower/lowering.h"

#include "engine/base/cancel.h"

#include <algorithm>

namespace lw {

bool Lowering::is_inside(PlaceId inner, PlaceId outer) const {
    while (inner && inner != outer) {
        inner = place(inner).parent;
    }
    return inner == outer;
}

bool Lowering::are_exclusive(PlaceId a, PlaceId b) const {
    while (!is_inside(b, a)) {
        a = place(a).parent;
    }
    return place(a).kind == PlaceKind::Choice;
}

bool Lowering::has_error_at(OriginId origin) const {
    return std::ranges::any_of(diagnostics.all(), [&](const Diagnostic& known) {
        return known.severity == Severity::Error && known.span == ir.span(origin);
    });
}

void Lowering::reject_errors() const {
    if (diagnostics.has_errors()) {
        throw Rejected();
    }
}

bool Lowering::is_inlined(FuncId id) const {
    const Func& func = pipeline.funcs[id];
    return func.compute.level.kind == LoopLevel::Kind::Inline && func.stages.size() == 1 && !pipeline.output_of(id);
}

const std::string& Lowering::dimension_name(FuncId func, size_t dimension) const {
    return ir[pipeline.funcs[func].args[dimension]].name;
}

void Lowering::decline(FuncId func, DirectiveId directive, std::string reason, Declined::Kind kind, PlaceId loop) {
    const auto is_same = [&](const Declined& known) { return known.func == func && known.reason == reason; };
    if (std::ranges::none_of(result.declined, is_same)) {
        result.declined.push_back({func, directive, std::move(reason), kind, loop});
    }
}

void Lowering::check_budget(OriginId origin) {
    constexpr int32_t most_nodes = 1'500'000;
    throw_if_stopped(options.stop);
    if (ir.expr_count() + ir.stmt_count() > most_nodes) {
        diagnostics.error(ir.span(origin), "the lowered code grows past the limit of {} nodes here", most_nodes)
            .note({}, "unroll less, or give some inlined Funcs a compute_at or compute_root");
        throw Rejected();
    }
}

bool check_bounded(Lowering& cx, const Box& box, const std::string& name, OriginId origin) {
    const auto unbounded = std::ranges::find_if_not(box, &Interval::bounded);
    if (unbounded == box.end() || cx.has_error_at(origin)) {
        return unbounded == box.end();
    }
    cx.diagnostics
        .error(cx.ir.span(origin), "'{}' is used at a coordinate that could be anything, in dimension {}", name,
               unbounded - box.begin())
        .note({}, "the region of '{}' must be known before the run: wrap the coordinate in clamp(..., low, high)",
              name);
    return false;
}

void require_bounded(Lowering& cx, const Box& box, const std::string& name, OriginId origin) {
    if (!check_bounded(cx, box, name, origin)) {
        throw Rejected();
    }
}

} // namespace lw
