#include "engine/lower/schedule_checks.h"

#include <algorithm>
#include <unordered_set>

namespace lw {
namespace {

bool shapes_loops(const Directive& directive) {
    return std::holds_alternative<Split>(directive.action) || std::holds_alternative<Fuse>(directive.action) ||
           std::holds_alternative<Reorder>(directive.action) || std::holds_alternative<Mark>(directive.action);
}

void check_inlined(Lowering& cx, const Func& func, const std::vector<const Directive*>& directives) {
    constexpr std::string_view remedy = "give it loops of its own with compute_root() or compute_at(...)";
    for (const Directive* directive : directives) {
        if (const auto* mark = std::get_if<Mark>(&directive->action); mark && mark->kind != LoopKind::Serial) {
            constexpr std::string_view verbs[] = {"", "run in parallel", "be vectorized", "be unrolled"};
            cx.diagnostics
                .error(cx.ir.span(directive->origin), "'{}' is inlined, so it has no loop that could {}", func.name,
                       verbs[static_cast<size_t>(mark->kind)])
                .note({}, "{}", remedy);
            return;
        }
    }
    for (const Directive* directive : directives) {
        if (shapes_loops(*directive) || std::holds_alternative<Bound>(directive->action)) {
            cx.diagnostics
                .warning(cx.ir.span(directive->origin), "this has no effect, because '{}' is inlined", func.name)
                .note({}, "{}", remedy);
            return;
        }
    }
}

void check_levels(Lowering& cx, FuncId id) {
    const Func& func = cx.pipeline.funcs[id];
    if (cx.pipeline.output_of(id)) {
        for (const Func::Placement& placement : {func.compute, func.store}) {
            if (placement.level.kind == LoopLevel::Kind::Loop) {
                cx.diagnostics.error(cx.pipeline.span_of(placement.directive),
                                     "'{}' is an output, so it must be computed and stored at the root", func.name);
            }
        }
    } else if (func.compute.level.kind == LoopLevel::Kind::Inline && func.store.level.kind != LoopLevel::Kind::Inline) {
        cx.diagnostics
            .error(cx.pipeline.span_of(func.store.directive), "'{}' has a store level, but is inlined", func.name)
            .note({}, "say where it is computed too, with compute_at(...) or compute_root()");
    }
}

/// Directives on a Func reach only its pure definition, which is easily taken for all of it.
void check_updates(Lowering& cx, const Func& func, const std::vector<const Directive*>& directives) {
    std::unordered_set<StageId> scheduled;
    for (const Directive* directive : directives) {
        if (shapes_loops(*directive)) {
            scheduled.insert(directive->stage);
        }
    }
    for (const StageId id : std::span(func.stages).subspan(1)) {
        const Stage& stage = cx.pipeline.stages[id];
        if (!scheduled.empty() && !scheduled.contains(id) && !stage.unscheduled && !stage.order.loops.empty()) {
            const std::string name = cx.pipeline.name_of(id);
            cx.diagnostics
                .warning(cx.ir.span(stage.origin), "'{}' has no schedule, although another definition of '{}' has",
                         name, func.name)
                .note({}, "if that is meant, say {}.unscheduled()", name);
        }
    }
}

std::string loop_name(const Lowering& cx, PlaceId loop) {
    return fmt::format("loop '{}' of '{}'", cx.ir[cx.place(loop).name].name, cx.func_at(loop).name);
}

/// The levels that are around every use, outermost first, as directives.
std::string legal_levels(const Lowering& cx, const std::vector<PlaceId>& uses, std::string_view verb) {
    std::string list;
    for (PlaceId at = uses.front(); at; at = cx.place(at).parent) {
        const auto is_around = [&](PlaceId use) { return cx.is_inside(use, at); };
        if (cx.place(at).kind == PlaceKind::Loop && std::ranges::all_of(uses, is_around)) {
            list.insert(0, fmt::format(", {}_at({}, {})", verb, cx.func_at(at).name, cx.ir[cx.place(at).name].name));
        }
    }
    return fmt::format("{}_root(){}", verb, list);
}

bool has_loop(const Pipeline& pipeline, const Func& func, VarId var) {
    return std::ranges::any_of(func.stages, [&](StageId stage) {
        return std::ranges::count(pipeline.stages[stage].order.loops, var, &LoopOrder::Loop::var) > 0;
    });
}

} // namespace

void check_directives(Lowering& cx) {
    std::unordered_map<FuncId, std::vector<const Directive*>> by_func;
    for (const Directive& directive : cx.pipeline.directives) {
        by_func[cx.pipeline.stages[directive.stage].func].push_back(&directive);
    }
    for (const FuncId func : cx.result.order) {
        check_levels(cx, func);
        if (cx.is_inlined(func)) {
            check_inlined(cx, cx.pipeline.funcs[func], by_func[func]);
        }
        check_updates(cx, cx.pipeline.funcs[func], by_func[func]);
    }
}

void report_illegal_level(Lowering& cx, FuncId id, const Func::Placement& placement, PlaceId place,
                          const std::vector<PlaceId>& all_uses) {
    const Func& func = cx.pipeline.funcs[id];
    const LoopLevel& level = placement.level;
    const Func& host = cx.pipeline.funcs[level.func];
    const Span span = cx.pipeline.span_of(placement.directive);
    if (!host.stages.empty() && !cx.is_inlined(level.func) && !has_loop(cx.pipeline, host, level.var.var)) {
        report_missing_loop(cx.pipeline, host.stages, {level.var.var, level.var.span ? level.var.span : span},
                            cx.diagnostics);
        return;
    }
    const bool stores = &placement == &func.store;
    std::string reason;
    if (level.func == id) {
        reason = "that is one of its own loops";
    } else if (std::ranges::count(cx.result.order, level.func) == 0) {
        reason = fmt::format("no output needs '{}'", host.name);
    } else if (cx.is_inlined(level.func)) {
        reason = fmt::format("'{}' is inlined, so it has no loops", host.name);
    } else if (stores) {
        reason = "it is computed outside that loop";
    } else {
        reason = fmt::format("'{}' reads it outside that loop", cx.pipeline.name_of(cx.place(place).stage));
    }
    Diagnostic& error =
        cx.diagnostics.error(span, "'{}' cannot be {} at loop '{}' of '{}': {}", func.name,
                             stores ? "stored" : "computed", cx.ir[level.var.var].name, host.name, reason);
    error.note({}, "legal here: {}", legal_levels(cx, all_uses, stores ? "store" : "compute"));
}

void check_for_races(Lowering& cx, PlaceId production) {
    const Func& func = cx.func_at(production);
    const PlaceId store_level = cx.place(cx.place(production).storage).parent;
    for (PlaceId at = cx.place(production).parent; at != store_level; at = cx.place(at).parent) {
        const LoopKind kind = cx.place(at).loop_kind;
        if (kind != LoopKind::Parallel && kind != LoopKind::Vector) {
            continue;
        }
        const bool is_parallel = kind == LoopKind::Parallel;
        cx.diagnostics
            .error(cx.pipeline.span_of(func.store.directive),
                   "'{}' is stored outside the {} {} but computed inside it, so the {} would race for its storage",
                   func.name, is_parallel ? "parallel" : "vector", loop_name(cx, at), is_parallel ? "threads" : "lanes")
            .note(cx.ir.span(cx.place(at).origin), "this makes the turns of that loop run at once")
            .note({}, "store it at or inside that loop: store_at({}, {})", cx.func_at(at).name,
                  cx.ir[cx.place(at).name].name);
        return;
    }
}

} // namespace lw
