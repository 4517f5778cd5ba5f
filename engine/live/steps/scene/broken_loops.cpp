// The dependences that a change to a stage's loops would break.

#include "engine/live/steps/scene/broken.h"

#include <map>
#include <ranges>

namespace lw::walk {
namespace {

/// Of a loop of the culprit's stage.
TurnId own_turn(const Broken& broken, EventId event, VarId loop) {
    return broken.turn_at(event, {LoopLevel::Kind::Loop, broken.culprit.func, {loop}, broken.culprit.number});
}

bool is_own(const Broken& broken, EventId event) {
    return broken.trace[event].stage == broken.played.stage(broken.culprit.func, broken.culprit.number);
}

/// The loops whose turns would run at once. A fused loop has the kind of the inner one.
std::map<VarId, LoopKind> racing_loops(const Broken& broken) {
    std::map<VarId, LoopKind> kinds;
    for (const Directive& directive : broken.culprit.directives) {
        if (const auto* mark = std::get_if<Mark>(&directive.action)) {
            kinds[mark->var.var] = mark->kind;
        } else if (const auto* fuse = std::get_if<Fuse>(&directive.action)) {
            const StageId stage = broken.played.stage(broken.culprit.func, broken.culprit.number);
            const std::vector<LoopOrder::Loop>& loops = broken.played.pipeline.stages[stage].order.loops;
            const auto inner = std::ranges::find(loops, fuse->inner.var, &LoopOrder::Loop::var);
            kinds[fuse->outer.var] = inner == loops.end() ? LoopKind::Parallel : inner->kind;
        }
    }
    return kinds;
}

/// Of the stage that ran an event, outermost first, as the culprit would leave them.
std::vector<VarId> reordered_loops(const Broken& broken, EventId event) {
    std::vector<VarId> loops;
    const StageId variant = broken.played.tree[broken.trace[broken.trace[event].turn].loop].stage;
    std::ranges::transform(broken.played.pipeline.stages[variant].order.loops, std::back_inserter(loops),
                           &LoopOrder::Loop::var);
    const Fuse* fuse = broken.culprit.first<Fuse>();
    if (const Reorder* reorder = broken.culprit.first<Reorder>()) {
        auto next = reorder->vars.begin();
        for (VarId& loop : loops) {
            loop = std::ranges::count(reorder->vars, loop, &VarRef::var) > 0 ? (next++)->var : loop;
        }
    } else if (fuse && std::ranges::count(loops, fuse->inner.var) > 0) {
        std::erase(loops, fuse->outer.var);
        loops.insert(std::ranges::find(loops, fuse->inner.var) + 1, fuse->outer.var);
    }
    std::ranges::reverse(loops);
    return loops;
}

bool is_swapped(const Broken& broken, EventId earlier, EventId later) {
    // The turn just outside a stage's own loops tells one run of them from another.
    const auto run_of = [&](EventId event) {
        return broken.played.turn_around(event, [&](const Place& place) { return place.func != broken.culprit.func; });
    };
    if (!is_own(broken, earlier) || !is_own(broken, later) || !broken.trace[later].turn ||
        run_of(earlier) != run_of(later)) {
        return false;
    }
    for (const VarId loop : reordered_loops(broken, later)) {
        const TurnId a = own_turn(broken, earlier, loop);
        const TurnId b = own_turn(broken, later, loop);
        if (a && b && broken.trace[a].number != broken.trace[b].number) {
            return broken.trace[b].number < broken.trace[a].number;
        }
    }
    return false;
}

/// `r.x = 1, r.y = 0`.
std::string own_turns_text(const Broken& broken, EventId event) {
    std::vector<std::string> values;
    for (TurnId turn = broken.trace[event].turn; turn; turn = broken.trace[turn].parent) {
        if (broken.played.tree[broken.trace[turn].loop].func == broken.culprit.func) {
            values.push_back(broken.bare_value(turn));
        }
    }
    return "`" + list_text(values) + "`";
}

void find_shifted_repeats(Broken& broken, const Split& split) {
    const Trace& trace = broken.trace;
    // For each run of the outer loop, how many turns of the inner one the last piece has work for.
    std::map<TurnId, int32_t> filled;
    std::vector<std::tuple<EventId, TurnId, int32_t>> stores;
    for (EventId id{0}; id.index < std::ssize(trace.events); id.index++) {
        const TurnId outer = is_own(broken, id) && trace[id].room ? own_turn(broken, id, split.outer.var) : TurnId();
        if (const TurnId inner = outer ? own_turn(broken, id, split.inner.var) : TurnId()) {
            stores.emplace_back(id, outer, trace[inner].number);
            int32_t& count = filled[trace[outer].parent];
            count = std::max(count, trace[outer].number == trace[outer].trips - 1 ? trace[inner].number + 1 : 0);
        }
    }
    for (const auto& [id, outer, number] : stores) {
        if (trace[outer].number == trace[outer].trips - 2 && number >= filled[trace[outer].parent]) {
            broken.dependences.push_back({TracedDependence::Kind::Flow, id, id, trace[id].cell});
        }
    }
    if (!broken.dependences.empty()) {
        broken.say("{} would get the same update twice: in the turn {}, and again in the last piece, which is moved "
                   "back over it.",
                   broken.point(broken.told().cell),
                   broken.value(own_turn(broken, broken.told().earlier, split.outer.var)));
    }
}

/// With a guard in place of the tail, the turns that it skips are those that would run.
void find_overruns(Broken& broken) {
    const Trace& trace = broken.trace;
    for (EventId id{0}; id.index < std::ssize(trace.events); id.index++) {
        if (!is_own(broken, id) || trace[id].tail != Trace::Tail::Guarded || !trace[id].cell) {
            continue;
        }
        const std::span<const EventId> stores = broken.played.playback.replay->stores_of(trace[id].cell);
        const auto is_real = [&](EventId store) { return is_own(broken, store) && trace[store].room; };
        if (const auto real = std::ranges::find_if(stores, is_real); real != stores.end()) {
            broken.dependences.push_back({TracedDependence::Kind::Output, *real, *real, trace[id].cell});
        }
    }
    if (!broken.dependences.empty()) {
        broken.say("{} would be stored once too often: the last turns of a piece run past its end and reach it.",
                   broken.point(broken.told().cell));
    }
}

} // namespace

void find_races(Broken& broken) {
    const std::map<VarId, LoopKind> kinds = racing_loops(broken);
    // The loop in one run of which the two events are in different turns.
    const auto carrier_of = [&](const TracedDependence& dependence) {
        return std::ranges::find_if(kinds, [&](const auto& loop) {
            const TurnId a = own_turn(broken, dependence.earlier, loop.first);
            const TurnId b = own_turn(broken, dependence.later, loop.first);
            return a && b && a != b && broken.trace[a].parent == broken.trace[b].parent;
        });
    };
    if (!broken.collect([&](const TracedDependence& dependence) { return carrier_of(dependence) != kinds.end(); })) {
        return;
    }
    const TracedDependence told = broken.told();
    const auto [loop, kind] = *carrier_of(told);
    const std::string first = broken.value(own_turn(broken, told.earlier, loop));
    const std::string second = broken.value(own_turn(broken, told.later, loop));
    const std::string cell = broken.point(told.cell);
    const std::string_view racer = kind == LoopKind::Vector || kind == LoopKind::GpuLane ? "lane"
                                   : kind == LoopKind::GpuBlock                          ? "block"
                                                                                         : "thread";
    if (told.kind == TracedDependence::Kind::Output) {
        broken.say("The turns {} and {} both store {}, and either {} could be the last.", first, second, cell, racer);
    } else if (told.kind == TracedDependence::Kind::Anti) {
        broken.say("{} reads {}, which another {} may have overwritten already: the turn {} must come before {}.",
                   broken.point(told.earlier), cell, racer, first, second);
    } else if (broken.tells_of_one_point()) {
        broken.say("The turn {} reads {}, which another {} may not have stored yet: the turn {} updates it too, and "
                   "one of the two updates could be lost.",
                   second, cell, racer, first);
    } else {
        broken.say("{} reads {}, which another {} may not have stored yet: the turn {} must come before {}.",
                   broken.point(told.later), cell, racer, first, second);
    }
}

void find_swaps(Broken& broken) {
    if (!broken.collect([&](const TracedDependence& one) { return is_swapped(broken, one.earlier, one.later); })) {
        return;
    }
    const TracedDependence told = broken.told();
    const std::string cell = broken.point(told.cell);
    if (told.kind == TracedDependence::Kind::Anti) {
        broken.say("{} reads {}, which in the new order would have been overwritten already.",
                   broken.point(told.earlier), cell);
    } else if (told.kind == TracedDependence::Kind::Output) {
        broken.say("The turn {} must be the later to store {}, but in the new order it would come before {}.",
                   own_turns_text(broken, told.later), cell, own_turns_text(broken, told.earlier));
    } else if (broken.tells_of_one_point()) {
        broken.say("The turn {} reads {} as the turn {} has left it, but in the new order it would come first.",
                   own_turns_text(broken, told.later), cell, own_turns_text(broken, told.earlier));
    } else {
        broken.say("{} reads {}, which in the new order would not have been stored yet.", broken.point(told.later),
                   cell);
    }
}

void find_regrouped(Broken& broken) {
    const RFactor* factor = broken.culprit.first<RFactor>();
    const auto parting = [&](const TracedDependence& dependence) {
        std::pair<TurnId, TurnId> turns;
        for (const RFactor::Kept& kept : factor->kept) {
            const TurnId a = own_turn(broken, dependence.earlier, kept.rvar.var);
            const TurnId b = own_turn(broken, dependence.later, kept.rvar.var);
            turns = a && b && broken.trace[a].value != broken.trace[b].value ? std::pair(a, b) : turns;
        }
        return turns;
    };
    const auto is_parted = [&](const TracedDependence& dependence) {
        return dependence.kind == TracedDependence::Kind::Flow && is_own(broken, dependence.earlier) &&
               is_own(broken, dependence.later) && parting(dependence).first;
    };
    if (factor && broken.collect(is_parted)) {
        const auto [first, second] = parting(broken.told());
        broken.say("The turn {} reads {} as the turn {} has left it, but the two would work on different partial "
                   "results.",
                   broken.value(second), broken.point(broken.told().cell), broken.value(first));
    }
}

void find_repeats(Broken& broken) {
    for (const Directive& directive : broken.culprit.directives) {
        const auto* split = std::get_if<Split>(&directive.action);
        if (!split || !broken.dependences.empty()) {
            continue;
        }
        if (split->tail == Tail::ShiftInwards || split->tail == Tail::ShiftInwardsAndBlend) {
            find_shifted_repeats(broken, *split);
        } else if (split->tail != Tail::Auto && split->tail != Tail::GuardWithIf) {
            find_overruns(broken);
        }
    }
}

} // namespace lw::walk
