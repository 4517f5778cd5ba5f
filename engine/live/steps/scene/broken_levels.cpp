// The dependences that the placing of a Func or of its storage would break.

#include "engine/live/steps/scene/broken.h"

#include <map>
#include <set>

namespace lw::walk {
namespace {

/// Among the reads of a Func by other Funcs.
bool collect_reads_of(Broken& broken, FuncId func, const std::function<bool(const TracedDependence&)>& is_broken) {
    return broken.collect([&](const TracedDependence& dependence) {
        return dependence.kind == TracedDependence::Kind::Flow && broken.func_of(dependence.earlier) == func &&
               broken.func_of(dependence.later) != func && is_broken(dependence);
    });
}

/// The outermost turn round one event that is not round the other.
TurnId parting_turn(const Played& played, EventId own, EventId other) {
    TurnId found;
    for (TurnId at = played.trace[own].turn; at && !played.is_within(other, at); at = played.trace[at].parent) {
        found = at;
    }
    return found;
}

std::string loop_text(const Played& played, const LoopLevel& level) {
    return fmt::format("loop `{}` of `{}`", played.name(level.var.var), played.name(level.func));
}

/// The Func itself, and all that need it.
std::set<FuncId> funcs_downstream(const Played& played, FuncId producer) {
    std::set<FuncId> reached{producer};
    for (const FuncId func : played.playback.lowered->lowered->order) {
        const auto is_reached = [&](FuncId other) { return reached.contains(other); };
        if (std::ranges::any_of(producers_of(played.pipeline, func), is_reached)) {
            reached.insert(func);
        }
    }
    return reached;
}

} // namespace

void find_shared_stores(Broken& broken) {
    const Trace& trace = broken.trace;
    const LoopLevel* level = broken.blamed.level();
    // Hoisted storage is filled from its start in each turn, so there it is not points that collide but elements.
    const bool by_element = broken.blamed.has<HoistAt>();
    std::map<std::pair<TurnId, int32_t>, EventId> latest;
    for (EventId id{0}; level && id.index < std::ssize(trace.events); id.index++) {
        if (broken.func_of(id) != broken.blamed.func || !trace[id].room) {
            continue;
        }
        const TurnId home = level->kind == LoopLevel::Kind::Loop ? broken.turn_at(id, *level) : TurnId();
        const EventId other = std::exchange(latest[{home, by_element ? trace[id].offset : trace[id].cell.index}], id);
        const TurnId a = other ? parting_turn(broken.played, other, id) : TurnId();
        const TurnId b = other ? parting_turn(broken.played, id, other) : TurnId();
        if (a && b && trace[a].loop == trace[b].loop && is_concurrent(broken.played.tree[trace[a].loop].loop_kind)) {
            broken.dependences.push_back({TracedDependence::Kind::Output, other, id, trace[id].cell});
        }
    }
    if (broken.dependences.empty()) {
        return;
    }
    const TracedDependence told = broken.told();
    const std::string turns = fmt::format("The turns {} and {} run at once",
                                          broken.value(parting_turn(broken.played, told.earlier, told.later)),
                                          broken.value(parting_turn(broken.played, told.later, told.earlier)));
    if (broken.tells_of_one_point()) {
        broken.say("{}, and each stores {} for itself. In one allocation they would race for it.", turns,
                   broken.point(told.cell));
    } else {
        broken.say("{}. In one allocation, {} and {} would be stored in the same place.", turns,
                   broken.point(told.earlier), broken.point(told.later));
    }
}

void find_stray_reads(Broken& broken) {
    const LoopLevel* level = broken.blamed.level();
    const auto is_outside = [&](const TracedDependence& read) { return !broken.turn_at(read.later, *level); };
    if (level && collect_reads_of(broken, broken.blamed.func, is_outside)) {
        broken.say("{} reads {} outside {}. Computed in that loop, it would not be there to read.",
                   broken.point(broken.told().later), broken.point(broken.told().cell),
                   loop_text(broken.played, *level));
    }
}

void find_lost_values(Broken& broken) {
    const LoopLevel* level = broken.blamed.level();
    const auto crosses = [&](const TracedDependence& read) {
        const TurnId turn = broken.turn_at(read.later, *level);
        return !turn || turn != broken.turn_at(read.earlier, *level);
    };
    if (!level || !collect_reads_of(broken, broken.blamed.func, crosses)) {
        return;
    }
    const TracedDependence told = broken.told();
    if (const TurnId turn = broken.turn_at(told.later, *level)) {
        broken.say("{} reads {} in the turn {}, but that is stored before the turn begins. Memory that is allocated "
                   "anew in each turn would not hold it.",
                   broken.point(told.later), broken.point(told.cell), broken.value(turn));
    } else {
        broken.say("{} reads {} outside {}, where its memory would not exist.", broken.point(told.later),
                   broken.point(told.cell), loop_text(broken.played, *level));
    }
}

void find_overwritten(Broken& broken) {
    const Trace& trace = broken.trace;
    const ShapeStorage* fold = broken.blamed.first<ShapeStorage>();
    const GridId grid = grid_of_func(trace, broken.blamed.func);
    const int64_t slots = fold ? as_int(fold->value).value_or(0) : 0;
    if (!fold || !grid || slots < 1) {
        return;
    }
    const std::vector<VarId>& args = broken.played.pipeline.funcs[broken.blamed.func].args;
    const auto dimension = std::ranges::find(args, fold->var.var) - args.begin();
    const auto slot_of = [&](EventId event) {
        std::vector<int32_t> at = trace[grid].point_of(trace[event].cell);
        at[dimension] = static_cast<int32_t>((at[dimension] % slots + slots) % slots);
        return at;
    };
    std::map<EventId, EventId> successors;
    std::map<std::pair<RoomId, std::vector<int32_t>>, EventId> holders;
    for (EventId id{0}; id.index < std::ssize(trace.events); id.index++) {
        if (trace[id].room && trace[trace[id].room].grid == grid) {
            successors[std::exchange(holders[{trace[id].room, slot_of(id)}], id)] = id;
        }
    }
    const auto is_late = [&](const TracedDependence& read) {
        const auto next = successors.find(read.earlier);
        return next != successors.end() && next->second < read.later;
    };
    if (collect_reads_of(broken, broken.blamed.func, is_late)) {
        const TracedDependence told = broken.told();
        const EventId successor = successors.at(told.earlier);
        broken.also_told = {TracedDependence::Kind::Output, told.earlier, successor, told.cell};
        broken.say("{} reads {}, but in a ring of {} its slot, {}, would have been taken by {} already.",
                   broken.point(told.later), broken.point(told.cell), slots, slot_of(successor)[dimension],
                   broken.point(successor));
    }
}

void find_early_reads(Broken& broken) {
    const Played& played = broken.played;
    const ComputeWith* with = broken.blamed.first<ComputeWith>();
    if (!with) {
        return;
    }
    const bool host_produces = funcs_downstream(played, with->level.func).contains(broken.blamed.func);
    const FuncId producer = host_produces ? with->level.func : broken.blamed.func;
    const FuncId consumer = host_produces ? broken.blamed.func : with->level.func;
    std::set<FuncId> on_the_way;
    std::ranges::copy_if(played.consumers_of(producer), std::inserter(on_the_way, on_the_way.end()),
                         [&](FuncId reader) { return funcs_downstream(played, reader).contains(consumer); });
    const auto is_needed = [&](const TracedDependence& read) {
        return on_the_way.contains(broken.func_of(read.later));
    };
    if (!collect_reads_of(broken, producer, is_needed)) {
        return;
    }
    const auto turn = [&](EventId event, FuncId func) {
        return broken.turn_at(event, {LoopLevel::Kind::Loop, func, with->level.var});
    };
    const auto is_ahead = [&](const TracedDependence& read) {
        const TurnId stored = turn(read.earlier, producer);
        const TurnId used = turn(read.later, consumer);
        return stored && used && broken.trace[stored].value > broken.trace[used].value;
    };
    if (std::ranges::none_of(broken.dependences, is_ahead)) {
        broken.say("{} reads {}, so `{}` depends on `{}`. Stages can share loops only if neither waits for the other.",
                   broken.point(broken.told().later), broken.point(broken.told().cell), played.name(consumer),
                   played.name(producer));
        return;
    }
    std::erase_if(broken.dependences, [&](const TracedDependence& read) { return !is_ahead(read); });
    const TracedDependence told = broken.told();
    broken.say("{} reads {} in the turn {}, but in shared loops that would not be stored until the turn {}.",
               broken.point(told.later), broken.point(told.cell), broken.value(turn(told.later, consumer)),
               broken.value(turn(told.earlier, producer)));
}

} // namespace lw::walk
