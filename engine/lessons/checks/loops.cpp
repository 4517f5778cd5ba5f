#include "engine/lessons/checks/checks.h"
#include "engine/lessons/names.h"
#include "engine/live/readings/counts_of.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace lw::grading {
namespace {

/// A loop as it ran.
struct RunLoop {
    LoopKind kind = LoopKind::Serial;
    /// The innermost first.
    std::vector<std::string> along;
    int64_t trips = 0;
};

using RunNest = std::vector<RunLoop>;

/// Of a loop that no directive made, as the starting text has it.
std::string dimension_name(const CheckedRun& run, const Stage& stage, VarId var) {
    const FuncId counterpart = run.in_start(stage.func);
    const std::vector<VarId>& args = run.pipeline.funcs[stage.func].args;
    const auto arg = std::ranges::find(args, var) - args.begin();
    const auto rvar = std::ranges::find(stage.written.domain, var, &ReductionVar::var) - stage.written.domain.begin();
    if (counterpart) {
        const Func& func = run.start.funcs[counterpart];
        if (arg < std::ssize(args) && arg < std::ssize(func.args)) {
            return (*run.start.ir)[func.args[arg]].name;
        }
        if (rvar < std::ssize(stage.written.domain) && stage.number < std::ssize(func.stages)) {
            const std::vector<ReductionVar>& domain = run.start.stages[func.stages[stage.number]].written.domain;
            if (rvar < std::ssize(domain)) {
                return (*run.start.ir)[domain[rvar].var].name;
            }
        }
    }
    return (*run.pipeline.ir)[var].name;
}

/// If a directive made this stage as a copy of another, gives that one and the loop's name there.
std::pair<StageId, VarId> before_copy(const Pipeline& pipeline, DirectiveId id, StageId copy, VarId var) {
    const Directive& directive = pipeline.directives[id];
    const Stage& stage = pipeline.stages[copy];
    const Stage& original = pipeline.stages[directive.stage];
    for (const Stage::Specialization& specialization : original.specializations) {
        if (specialization.directive == id && specialization.stage == copy) {
            return {directive.stage, var};
        }
    }
    if (pipeline.funcs[stage.func].made_by != id) {
        return {copy, var};
    }
    const std::vector<StageId>& stages = pipeline.funcs[original.func].stages;
    if (const auto* factor = std::get_if<RFactor>(&directive.action)) {
        for (const RFactor::Kept& kept : factor->kept) {
            if (kept.var.var == var) {
                return {directive.stage, kept.rvar.var};
            }
        }
        return {stage.number == 0 ? stages.front() : directive.stage, var};
    }
    return {stages[std::min<size_t>(stage.number, stages.size() - 1)], var};
}

/// Undoes the directives before `end`, to find the Vars and RVars from which a loop was made.
void add_directions(const CheckedRun& run, StageId stage, VarId var, int32_t end, std::vector<std::string>& names) {
    for (DirectiveId id{end - 1}; id.index >= 0; id.index--) {
        const Directive& directive = run.pipeline.directives[id];
        if (directive.stage != stage) {
            std::tie(stage, var) = before_copy(run.pipeline, id, stage, var);
        } else if (const auto* split = std::get_if<Split>(&directive.action)) {
            var = var == split->outer.var || var == split->inner.var ? split->old.var : var;
        } else if (const auto* rename = std::get_if<Rename>(&directive.action)) {
            var = var == rename->name.var ? rename->old.var : var;
        } else if (const auto* fuse = std::get_if<Fuse>(&directive.action); fuse && fuse->fused.var == var) {
            add_directions(run, stage, fuse->inner.var, id.index, names);
            var = fuse->outer.var;
        }
    }
    if (std::string name = dimension_name(run, run.pipeline.stages[stage], var); std::ranges::count(names, name) == 0) {
        names.push_back(std::move(name));
    }
}

/// A tail, or the first turn of a sliding window, has other trips than the rest. Of two that are as common, the more.
int64_t usual_trips(const Trace& trace, PlaceId loop) {
    std::map<int32_t, double> runs;
    for (const Trace::Turn& turn : trace.turns) {
        if (turn.loop == loop) {
            runs[turn.trips] += 1.0 / std::max(turn.trips, 1);
        }
    }
    const auto rank = [](const auto& entry) { return std::pair(std::lround(entry.second), entry.first); };
    return runs.empty() ? 1 : std::ranges::max_element(runs, {}, rank)->first;
}

int64_t lanes_of(const CheckedRun& run, const Place& loop) {
    return values_of(run.result).integer(loop.range.extent).value_or(1);
}

/// From the Func's production in to `innermost`. Empty if that loop is a consumer's.
RunNest nest_ending_in(const CheckedRun& run, FuncId func, PlaceId innermost) {
    RunNest nest;
    for (PlaceId id = innermost; id; id = run.lowered.tree[id].parent) {
        const Place& place = run.lowered.tree[id];
        if (place.kind == PlaceKind::Production && place.func == func) {
            return {nest.rbegin(), nest.rend()};
        }
        if (place.kind == PlaceKind::Loop) {
            // A trace has one turn for all lanes.
            const int64_t trips =
                place.loop_kind == LoopKind::Vector ? lanes_of(run, place) : usual_trips(run.trace, id);
            nest.push_back({place.loop_kind, {}, trips});
            add_directions(run, place.stage, place.name, run.pipeline.directives.size(), nest.back().along);
        }
    }
    return {};
}

bool fits(const WantedLoop& wanted, const RunLoop& loop) {
    return wanted.kind.value_or(loop.kind) == loop.kind && wanted.trips.value_or(loop.trips) == loop.trips &&
           (wanted.along.empty() || std::ranges::is_permutation(wanted.along, loop.along));
}

bool matches(const LoopPattern& pattern, const RunNest& nest) {
    // For each n, whether the pattern so far can take the first n loops. It need not name a `for` of one trip.
    std::vector<bool> takes{true};
    takes.resize(nest.size() + 1);
    const auto skip = [&](bool any) {
        for (size_t n = 0; n < nest.size(); n++) {
            const bool is_idle = nest[n].kind == LoopKind::Serial && nest[n].trips == 1;
            takes[n + 1] = takes[n + 1] || (takes[n] && (any || is_idle));
        }
    };
    skip(false);
    for (const WantedLoop& wanted : pattern.loops) {
        for (size_t n = takes.size(); !wanted.is_gap && n-- > 0;) {
            takes[n] = n > 0 && takes[n - 1] && fits(wanted, nest[n - 1]);
        }
        skip(wanted.is_gap);
    }
    return takes.back();
}

std::string nest_text(const RunNest& nest) {
    std::vector<std::string> loops;
    loops.reserve(nest.size());
    for (const RunLoop& loop : nest) {
        loops.push_back(fmt::format("{} {} {}", loop_word(loop.kind), fmt::join(loop.along, "+"), loop.trips));
    }
    return fmt::format("{}", fmt::join(loops, " > "));
}

} // namespace

Marks::Item judge(const CheckedRun& run, const Subject& subject, const LoopsCheck& check) {
    Subject stage = subject;
    stage.stage = subject.stage.value_or(0);
    // A stage has several nests where several stages of its consumer compute it.
    std::set<PlaceId> innermost;
    for (const Trace::Event* event : run.events_of(stage)) {
        if (event->tail != Trace::Tail::Guarded) {
            innermost.insert(event->turn ? run.trace[event->turn].loop : PlaceId{});
        }
    }
    if (innermost.empty()) {
        return {.reason = subject.name + " stores nothing, so it has no loops."};
    }
    for (const PlaceId loop : innermost) {
        const RunNest nest = nest_ending_in(run, subject.func, loop);
        if (std::ranges::none_of(check.patterns, [&](const LoopPattern& pattern) { return matches(pattern, nest); })) {
            return {.reason = nest.empty() ? subject.name + " has no loops."
                                           : fmt::format("The loops of {} are {}.", subject.name, nest_text(nest))};
        }
    }
    return {.is_met = true};
}

} // namespace lw::grading
