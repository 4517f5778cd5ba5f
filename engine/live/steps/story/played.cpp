#include "engine/live/steps/story/played.h"

#include "engine/analysis/order/visiting_order.h"
#include "engine/ir/print.h"

#include <set>

namespace lw::walk {
namespace {

/// An unrolled or vector loop counts from 0, so where its Var begins is read off the points that it stores.
std::optional<int32_t> start_of_written_out(const Played& played, StageId variant, VarId loop) {
    const Stage& stage = played.pipeline.stages[variant];
    const auto is_var = [&](Expr arg) { return is_bare(arg, loop); };
    const auto dimension = std::ranges::find_if(stage.args, is_var) - stage.args.begin();
    if (dimension == std::ssize(stage.args)) {
        const auto rvar = std::ranges::find(stage.domain, loop, &ReductionVar::var);
        return rvar == stage.domain.end() ? std::nullopt : std::optional<int32_t>(as_int(rvar->range.min));
    }
    const Trace& trace = played.trace;
    std::set<int32_t> starts;
    for (EventId id{0}; id.index < std::ssize(trace.events) && starts.size() < 2; id.index++) {
        const bool is_own = trace[id].cell && trace[id].stage == played.stage(stage.func, stage.number);
        const auto is_loop = [&](const Place& place) { return place.stage == variant && place.name == loop; };
        if (const TurnId turn = is_own ? played.turn_around(id, is_loop) : TurnId()) {
            const bool is_vector = played.tree[trace[turn].loop].loop_kind == LoopKind::Vector;
            starts.insert(trace[trace.grid_of(trace[id].cell)].point_of(trace[id].cell)[dimension] -
                          (is_vector ? trace[id].lane : trace[turn].number));
        }
    }
    return starts.size() == 1 ? std::optional(*starts.begin()) : std::nullopt;
}

} // namespace

Played::Played(const Playback& playback)
    : playback(playback), pipeline(*playback.lowered->pipeline), tree(playback.lowered->lowered->tree),
      trace(playback.replay->trace()) {}

std::vector<Directive> Played::directives_of(const ScheduleCall& call) const {
    std::vector<Directive> own;
    std::ranges::copy_if(pipeline.directives, std::back_inserter(own),
                         [&](const Directive& directive) { return directive.origin == call.origin; });
    return own;
}

StageId Played::stage(FuncId func, int number) const {
    const std::vector<StageId>& stages = pipeline.funcs[func].stages;
    return number < std::ssize(stages) ? stages[number] : StageId();
}

StageId Played::counterpart(const Played& other, StageId id) const {
    const Stage& theirs = other.pipeline.stages[id];
    if (!theirs.general) {
        return stage(theirs.func, theirs.number);
    }
    const StageId general = counterpart(other, theirs.general);
    if (!general) {
        return {};
    }
    const auto& branches = other.pipeline.stages[theirs.general].specializations;
    const std::string condition = to_string(std::ranges::find(branches, id, &Stage::Specialization::stage)->condition);
    for (const Stage::Specialization& branch : pipeline.stages[general].specializations) {
        if (branch.condition && to_string(branch.condition) == condition) {
            return branch.stage;
        }
    }
    return {};
}

LoopRange Played::range_of(StageId variant, VarId loop) const {
    LoopRange range;
    for (const Trace::Turn& turn : trace.turns) {
        if (tree[turn.loop].stage != variant || tree[turn.loop].name != loop) {
            continue;
        }
        // A vector has one turn for all its lanes.
        const Place& place = tree[turn.loop];
        const bool is_vector = place.loop_kind == LoopKind::Vector;
        const auto trips = static_cast<int32_t>(is_vector ? as_int(place.range.extent).value_or(1) : turn.trips);
        if (range.most_trips == 0) {
            range = {turn.value - turn.number, trips};
        }
        range.min = range.min == turn.value - turn.number ? range.min : std::nullopt;
        range.extent = range.extent == trips ? range.extent : std::nullopt;
        range.most_trips = std::max(range.most_trips, trips);
    }
    if (range.most_trips == 0) {
        return range;
    }
    const std::vector<LoopOrder::Loop>& loops = pipeline.stages[variant].order.loops;
    const auto own = std::ranges::find(loops, loop, &LoopOrder::Loop::var);
    if (own != loops.end() && !own->made_by && (own->kind == LoopKind::Vector || own->kind == LoopKind::Unrolled)) {
        range.min = start_of_written_out(*this, variant, loop);
    }
    return range;
}

bool Played::is_within(EventId event, TurnId turn) const {
    TurnId at = trace[event].turn;
    while (at && at != turn) {
        at = trace[at].parent;
    }
    return bool(at);
}

bool Played::is_level(const Place& place, const LoopLevel& level) const {
    return place.func == level.func && place.name == level.var.var &&
           (level.stage < 0 || level.stage == pipeline.stages[place.stage].number);
}

std::vector<FuncId> Played::consumers_of(FuncId func) const {
    std::vector<FuncId> consumers;
    // The Func, and the inlined Funcs that read it.
    std::set<FuncId> passed_on{func};
    for (const FuncId other : playback.lowered->lowered->order) {
        const auto is_passed_on = [&](FuncId producer) { return passed_on.contains(producer); };
        if (!std::ranges::any_of(producers_of(pipeline, other), is_passed_on)) {
            continue;
        }
        if (grid_of_func(trace, other)) {
            consumers.push_back(other);
        } else {
            passed_on.insert(other);
        }
    }
    return consumers;
}

TurnId Played::production_around(EventId event) const {
    const LoopLevel& level = pipeline.funcs[pipeline.stages[trace[event].stage].func].compute.level;
    if (level.kind != LoopLevel::Kind::Loop) {
        return {};
    }
    return turn_around(event, [&](const Place& place) { return is_level(place, level); });
}

std::vector<TurnId> Played::productions_of(FuncId func) const {
    std::set<TurnId> turns;
    for (EventId id{0}; id.index < std::ssize(trace.events); id.index++) {
        if (pipeline.stages[trace[id].stage].func == func) {
            turns.insert(production_around(id));
        }
    }
    turns.erase(TurnId());
    return {turns.begin(), turns.end()};
}

} // namespace lw::walk
