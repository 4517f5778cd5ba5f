#include "engine/lower/storage/levels.h"

#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"

#include <algorithm>

namespace lw {

std::vector<PlaceId> internal_storages(const Lowering& cx) {
    std::vector<PlaceId> storages;
    for (PlaceId id{0}; id.index < cx.result.tree.size(); id.index++) {
        if (cx.place(id).kind == PlaceKind::Storage && !cx.pipeline.output_of(cx.place(id).func)) {
            storages.push_back(id);
        }
    }
    return storages;
}

std::vector<PlaceId> loops_between(const Lowering& cx, PlaceId outer, PlaceId inner) {
    std::vector<PlaceId> loops;
    for (PlaceId at = inner; at && at != outer; at = cx.place(at).parent) {
        if (cx.place(at).kind == PlaceKind::Loop) {
            loops.insert(loops.begin(), at);
        }
    }
    return loops;
}

std::vector<PlaceId> refilling_loops(const Lowering& cx, PlaceId production) {
    const Place& place = cx.place(production);
    return loops_between(cx, cx.place(place.storage).parent, place.level);
}

PlaceId loop_of(const Lowering& cx, StmtId stmt) {
    const auto* loop = cx.ir[stmt].as<For>();
    const PlaceId place = cx.ir[stmt].site.place;
    return loop && cx.place(place).var == loop->var ? place : PlaceId();
}

Box touched_in_turn(const Lowering& cx, PlaceId loop, PlaceId storage) {
    const Footprints& touched = cx.touched.at(loop);
    Box box;
    for (const BufferId buffer : cx.place(storage).buffers) {
        include(box, touched.at(buffer));
    }
    return box;
}

bool moves_with(const Lowering& cx, const Interval& interval, PlaceId loop) {
    Dependence moves(cx.place(loop).var);
    return moves(interval.min) || moves(interval.max);
}

Interval in_turn(const Lowering& cx, const Interval& interval, PlaceId loop, Expr turn) {
    return IntervalFinder({{cx.place(loop).var, {turn, turn}}})(interval);
}

const Slide* slide_along(const Lowering& cx, PlaceId production, PlaceId loop) {
    const std::vector<Slide>& slides = cx.place(production).slides;
    const auto slide = std::ranges::find(slides, loop, &Slide::loop);
    return slide != slides.end() ? &*slide : nullptr;
}

Trend motion_of(const Lowering& cx, PlaceId production, PlaceId loop, int dimension) {
    const auto trend_of = [&](Expr end) { return trend(expand_sums(end), cx.place(loop).var); };
    const Slide* slide = slide_along(cx, production, loop);
    if (!slide || slide->dimension != dimension) {
        const Interval touched = touched_in_turn(cx, loop, cx.place(production).storage)[dimension];
        return trend_of(touched.min) == trend_of(touched.max) ? trend_of(touched.min) : Trend::Unknown;
    }
    // The rear edge of what a window computes depends on whether the turn is the first, so it shows no trend.
    const Interval fresh = to_interval(cx.place(production).region[dimension]);
    if (slide->warms_up || trend_of(fresh.max) == Trend::Rising) {
        return Trend::Rising;
    }
    return trend_of(fresh.min) == Trend::Falling ? Trend::Falling : Trend::Unknown;
}

Site directive_site(const Lowering& cx, PlaceId place, DirectiveId directive) {
    Site site = cx.site(place);
    site.origin = cx.pipeline.directives[directive].origin;
    return site;
}

StmtId frame_turns(Lowering& cx, StmtId program, const std::map<PlaceId, TurnFrame>& frames) {
    if (frames.empty()) {
        return program;
    }
    const auto frame = frames.find(loop_of(cx, program));
    return map_children(cx.ir, program, cx.ir[program].node, [&](StmtId child) {
        const StmtId framed = frame_turns(cx, child, frames);
        if (frame == frames.end()) {
            return framed;
        }
        std::vector<StmtId> body = frame->second.opening;
        body.push_back(framed);
        std::ranges::copy(frame->second.closing, std::back_inserter(body));
        return cx.ir.block(site_after(cx.ir, child), body);
    });
}

Diagnostic& warn_declined(Lowering& cx, FuncId func, DirectiveId directive, const std::string& reason) {
    cx.decline(func, directive, reason);
    return cx.diagnostics.warning(cx.pipeline.span_of(directive), "{}", reason);
}

Expr positive_setting(Lowering& cx, PlaceId storage, const Func::Setting& setting, std::string_view what,
                      std::vector<StmtId>& checks) {
    const Expr one = cx.ir.index(1);
    const Expr value = cx.known(setting.value);
    const Expr is_positive = less_equal(one, value);
    if (as_int(is_positive) != 1) {
        const std::string message =
            fmt::format("'{}' has {} of {{}}, but it must be at least 1", cx.func_at(storage).name, what);
        checks.push_back(cx.ir.add(directive_site(cx, storage, setting.directive),
                                   Check{is_positive, message, {value}, Fault::FactorNotPositive}));
    }
    return max(value, one);
}

} // namespace lw
