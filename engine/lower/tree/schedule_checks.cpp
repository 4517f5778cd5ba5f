#include "engine/lower/tree/schedule_checks.h"

#include "engine/pipeline/schedule/spelling.h"

#include <algorithm>
#include <array>
#include <ranges>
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
            const Span span = cx.ir.span(directive->origin);
            Diagnostic& error = cx.diagnostics
                                    .error(span, "'{}' is inlined, so it has no loop that could {}", func.name,
                                           is_gpu(mark->kind) ? "run on a GPU" : verbs[static_cast<size_t>(mark->kind)])
                                    .note({}, "{}", remedy);
            if (!func.compute.directive) {
                error.fix({span.file, span.begin, span.begin}, "compute_root().");
            }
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
                cx.diagnostics.warning(cx.pipeline.span_of(placement.directive),
                                       "this has no effect, because '{}' is an output, which is always at the root",
                                       func.name);
            }
        }
        if (func.hoist.level.kind == LoopLevel::Kind::Loop) {
            cx.diagnostics.error(cx.pipeline.span_of(func.hoist.directive),
                                 "'{}' is an output, so it must be stored at the root", func.name);
        }
        return;
    }
    const auto refuse_if = [&](bool has_it, DirectiveId directive, std::string_view what) {
        if (has_it && func.compute.level.kind == LoopLevel::Kind::Inline) {
            const Span span = cx.pipeline.span_of(directive);
            Diagnostic& error = cx.diagnostics.error(span, "'{}' has {}, but is inlined", func.name, what)
                                    .note({}, "say where it is computed too, with compute_at(...) or compute_root()");
            if (!func.compute.directive) {
                error.fix({span.file, span.begin, span.begin}, "compute_root().");
            }
        }
    };
    const std::vector<Stage::Specialization>& variants = cx.pipeline.stages[func.stages.front()].specializations;
    refuse_if(func.store.level.kind != LoopLevel::Kind::Inline, func.store.directive, "a store level");
    refuse_if(func.hoist.level.kind != LoopLevel::Kind::Inline, func.hoist.directive, "hoisted storage");
    refuse_if(!variants.empty(), variants.empty() ? DirectiveId() : variants.front().directive, "a specialization");
}

/// Directives on a Func reach only its pure definition, which is easily taken for all of it.
void check_updates(Lowering& cx, const Func& func, const std::vector<const Directive*>& directives) {
    std::unordered_set<StageId> scheduled;
    for (const Directive* directive : directives) {
        if (shapes_loops(*directive)) {
            StageId stage = directive->stage;
            while (cx.pipeline.stages[stage].general) {
                stage = cx.pipeline.stages[stage].general;
            }
            scheduled.insert(stage);
        }
    }
    for (const StageId id : std::span(func.stages).subspan(1)) {
        const Stage& stage = cx.pipeline.stages[id];
        if (!scheduled.empty() && !scheduled.contains(id) && !stage.unscheduled && !stage.sharing &&
            !stage.order.loops.empty()) {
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

bool is_between_blocks(const Lowering& cx, PlaceId loop) {
    const Place& place = cx.place(loop);
    return place.loop_kind == LoopKind::GpuBlock && cx.place(place.next).loop_kind == LoopKind::GpuBlock;
}

/// The loops that are around all these places and can be levels, innermost first.
std::vector<PlaceId> loops_around(const Lowering& cx, const std::vector<PlaceId>& places) {
    std::vector<PlaceId> loops;
    for (PlaceId at = places.front(); at; at = cx.place(at).parent) {
        const auto is_around = [&](PlaceId place) { return cx.is_inside(place, at); };
        if (cx.place(at).kind == PlaceKind::Loop && !is_between_blocks(cx, at) &&
            std::ranges::all_of(places, is_around)) {
            loops.push_back(at);
        }
    }
    return loops;
}

/// Lists the legal levels, and offers the innermost loop of the Func that was named, or else the root.
void offer_levels(const Lowering& cx, const Func::Placement& placement, const std::vector<PlaceId>& loops,
                  std::string_view at, Diagnostic& error) {
    const std::string root = fmt::format("{}_root()", at.ends_with("_at") ? at.substr(0, at.size() - 3) : at);
    std::string list = root;
    for (const PlaceId loop : std::views::reverse(loops)) {
        if (has_a_name(cx, loop)) {
            list += fmt::format(", {}({}, {})", at, cx.func_at(loop).name, cx.ir[cx.place(loop).name].name);
        }
    }
    error.note({}, "legal here: {}", list);
    const auto can_be_named = [&](PlaceId loop) {
        return cx.place(loop).func == placement.level.func && has_a_name(cx, loop);
    };
    const auto nearest = std::ranges::find_if(loops, can_be_named);
    if (nearest != loops.end() && placement.level.var.span) {
        error.fix(placement.level.var.span, cx.ir[cx.place(*nearest).name].name);
    } else {
        error.fix(cx.pipeline.span_of(placement.directive), root);
    }
}

bool has_loop(const Pipeline& pipeline, const Func& func, VarId var) {
    const auto has_it = [&](StageId stage) {
        return std::ranges::count(pipeline.stages[stage].order.loops, var, &LoopOrder::Loop::var) > 0;
    };
    return var == pipeline.outermost || std::ranges::any_of(func.stages, [&](StageId stage) {
               return std::ranges::any_of(variants_of(pipeline, stage), has_it);
           });
}

/// How a kind of level is spoken of.
struct LevelWords {
    std::string_view directive;
    std::string_view done;
    /// What must lie inside it.
    std::string_view inner;
};

LevelWords words_for(const Func& func, const Func::Placement& placement) {
    if (&placement == &func.compute) {
        return {"compute_at", "computed", ""};
    }
    return &placement == &func.store ? LevelWords{"store_at", "stored", "computed"}
                                     : LevelWords{"hoist_storage", "allocated", "stored"};
}

} // namespace

bool has_a_name(const Lowering& cx, PlaceId loop) {
    const std::string& name = cx.ir[cx.place(loop).name].name;
    return std::ranges::none_of(std::array{".lane", ".step", ".thread", ".block"},
                                [&](const char* suffix) { return name.ends_with(suffix); });
}

void report_once(Lowering& cx, Diagnostic diagnostic) {
    const auto is_same = [&](const Diagnostic& known) {
        return known.span == diagnostic.span && known.severity == diagnostic.severity;
    };
    if (std::ranges::none_of(cx.diagnostics.all(), is_same)) {
        cx.diagnostics.add(std::move(diagnostic));
    }
}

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
    const LevelWords words = words_for(func, placement);
    std::string reason;
    if (level.func == id) {
        reason = "that is one of its own loops";
    } else if (std::ranges::count(cx.result.order, level.func) == 0) {
        reason = fmt::format("no output needs '{}'", host.name);
    } else if (cx.is_inlined(level.func)) {
        reason = fmt::format("'{}' is inlined, so it has no loops", host.name);
    } else if (!words.inner.empty()) {
        reason = fmt::format("it is {} outside that loop", words.inner);
    } else {
        reason = fmt::format("'{}' reads it outside that loop", cx.pipeline.name_of(cx.place(place).stage));
    }
    Diagnostic& error = cx.diagnostics.error(span, "'{}' cannot be {} at loop '{}' of '{}': {}", func.name, words.done,
                                             cx.ir[level.var.var].name, host.name, reason);
    offer_levels(cx, placement, loops_around(cx, all_uses), words.directive, error);
}

bool check_for_races(Lowering& cx, PlaceId production) {
    const Func& func = cx.func_at(production);
    const Place& storage = cx.place(cx.place(production).storage);
    const PlaceId outermost = storage.hoisted_to ? storage.hoisted_to : storage.parent;
    const Func::Placement* placement = &func.store;
    for (PlaceId at = cx.place(production).level; at != outermost; at = cx.place(at).parent) {
        placement = at == storage.parent ? &func.hoist : placement;
        const LoopKind kind = cx.place(at).loop_kind;
        if (!is_concurrent(kind) && kind != LoopKind::Vector) {
            continue;
        }
        const bool has_lanes = kind == LoopKind::Vector || kind == LoopKind::GpuLane;
        const std::string_view racers = has_lanes ? "lanes" : kind == LoopKind::GpuBlock ? "blocks" : "threads";
        const LevelWords words = words_for(func, *placement);
        const Span span = cx.pipeline.span_of(placement->directive);
        const std::string remedy =
            fmt::format("{}({}, {})", words.directive, cx.func_at(at).name, cx.ir[cx.place(at).name].name);
        Diagnostic& error =
            cx.diagnostics
                .error(span, "'{}' is {} outside the {}{} but computed inside it, so the {} would race for its storage",
                       func.name, words.done, prefix_for(kind), loop_name(cx, at), racers)
                .note(cx.ir.span(cx.place(at).origin), "this makes the turns of that loop run at once")
                .note({}, "store it at or inside that loop: {}", remedy);
        if (remedy.find_first_of(".$") == std::string::npos) {
            error.fix(span, remedy);
        }
        return false;
    }
    return true;
}

} // namespace lw
