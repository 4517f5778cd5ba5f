// The directives that make new stages and Funcs, and those that say how a stage runs.

#include "engine/analysis/figures.h"
#include "engine/ir/print.h"
#include "engine/live/steps/story/telling.h"

namespace lw::walk {
namespace {

/// `blur(x, y)`.
std::string at_own_vars(const Played& played, FuncId func) {
    std::vector<std::string> names;
    std::ranges::transform(played.pipeline.funcs[func].args, std::back_inserter(names),
                           [&](VarId arg) { return played.name(arg); });
    return fmt::format("{}({})", played.name(func), list_text(names));
}

} // namespace

void tell(Telling& telling, const SetPartition& partition) {
    std::vector<std::string> names;
    std::ranges::transform(partition.vars, std::back_inserter(names), [&](VarRef var) { return telling.quoted(var); });
    constexpr std::string_view policies[] = {
        "get code of their own where the compiler finds that it pays",
        "stay in the same code as the other turns, which keeps their clamps and guards",
        "get code of their own, so that the turns between need no clamps or guards"};
    telling.say("In {} of {}, the edges and the tail {}. The order stays the same.",
                names.empty() ? "all loops" : listed(names), telling.stage_name(),
                policies[static_cast<size_t>(partition.policy)]);
}

void tell(Telling& telling, const Async&) {
    telling.say("{} is now produced on a thread of its own. Its consumers wait only for the part that they need, so it "
                "can work ahead of them as far as its storage allows.",
                telling.func_name());
}

void tell(Telling& telling, const Memoize&) {
    telling.say("Each region of {} that is computed is kept in a cache, under the scalars and bounds that decide it. "
                "Whenever the same is asked for again, in this run or a later one, it is copied and not computed.",
                telling.func_name());
}

void tell(Telling& telling, const MakeAtomic& atomic) {
    telling.say("Each update of a point of {} is now indivisible: nothing comes between its read and its store. So the "
                "turns of an RVar may run at once, {}.",
                telling.stage_name(),
                atomic.is_trusted ? "on your word that their order does not matter" : "if their order does not matter");
}

void tell(Telling& telling, const AllowRaces&) {
    telling.say("The compiler no longer refuses to run turns of {} at once that touch the same points. If they do "
                "collide, the result may vary from run to run.",
                telling.stage_name());
}

void tell(Telling& telling, const Specialize& specialize) {
    if (!specialize.condition) {
        telling.say("If no specialization of {} applies, the run now stops with the message “{}”.",
                    telling.stage_name(), specialize.failure);
        return;
    }
    const Stage& stage = telling.after.pipeline.stages[telling.stage()];
    const auto is_of_branch = [&](const Trace::Turn& turn) {
        return telling.after.tree[turn.loop].stage == stage.specializations.back().stage;
    };
    telling.say("{} gets a copy of its loops so far, which runs in their place when the condition holds, and can be "
                "scheduled on its own.",
                telling.stage_name());
    const bool is_taken = std::ranges::any_of(telling.after.trace.turns, is_of_branch);
    telling.show(fmt::format("if ({})", to_string(specialize.condition)), stage.order.loops.empty() ? ""
                                                                          : is_taken                ? "taken here"
                                                                                                    : "not taken here");
}

void tell(Telling& telling, const Wrap& wrap) {
    std::vector<std::string> names;
    std::ranges::transform(wrap.consumers, std::back_inserter(names), [&](FuncId id) { return telling.quoted(id); });
    const std::string readers = names.empty() ? "All its consumers" : listed(names);
    const std::string_view read = names.size() == 1 ? "reads" : "read";
    if (wrap.is_clone) {
        telling.say("{} is a second {}, with the same definitions and a schedule of its own. {} now {} it instead.",
                    telling.quoted(wrap.wrapper), telling.func_name(), readers, read);
        return;
    }
    telling.say("{} is a new Func that only copies {}. {} now {} the copy, which is inlined until it is placed.",
                telling.quoted(wrap.wrapper), telling.func_name(), readers, read);
    telling.show(at_own_vars(telling.after, wrap.wrapper) + " = " + at_own_vars(telling.after, telling.call.func));
}

void tell(Telling& telling, const RFactor& factor) {
    std::vector<std::string> kept;
    std::vector<std::string> fresh;
    std::optional<int64_t> parts = 1;
    for (const auto& [rvar, var] : factor.kept) {
        kept.push_back(telling.quoted(rvar));
        fresh.push_back(telling.quoted(var));
        const std::optional<int32_t> extent = telling.before.range_of(telling.stage_before(), rvar.var).extent;
        parts = parts && extent ? std::optional(*parts * *extent) : std::nullopt;
        telling.show(fmt::format("{} = {}", telling.after.name(var.var), telling.after.name(rvar.var)),
                     "in " + at_own_vars(telling.after, factor.intermediate));
    }
    if (kept.empty()) {
        telling.say("The work of {} moves to a new Func, {}, whose one result it then merges.", telling.stage_name(),
                    telling.quoted(factor.intermediate));
        return;
    }
    telling.say("The work of {} moves to a new Func, {}, with {}, one for each value of {}. They do not depend on each "
                "other, so {} may run in parallel, and the update only merges them.",
                telling.stage_name(), telling.quoted(factor.intermediate),
                parts ? count_text(*parts, "partial result") : "partial results", listed(kept), listed(fresh));
}

void tell(Telling& telling, const ComputeWith& with) {
    const std::string host = telling.after.pipeline.name_of(telling.after.stage(with.level.func, with.level.stage));
    telling.say("{} gives up its outer loops and runs in those of `{}`, down to {}: each turn does its part of both.",
                telling.stage_name(), host, telling.quoted(with.level.var));
    for (const auto& [var, alignment] : with.alignments) {
        if (alignment == LoopAlignment::Start || alignment == LoopAlignment::End) {
            telling.say("Both {} {} in the same turn.", alignment == LoopAlignment::Start ? "begin" : "end",
                        telling.quoted(var));
        }
    }
}

void tell(Telling& telling, const PrefetchAhead& ahead) {
    const std::string& source =
        ahead.func ? telling.after.name(ahead.func) : telling.after.pipeline.ir->buffers[ahead.buffer].name;
    telling.say("In each turn of {}, {} asks the cache for the part of `{}` that it will read later. No value and no "
                "order changes.",
                telling.quoted(ahead.at), telling.stage_name(), source);
    telling.show(fmt::format("{} + {}", telling.after.name(ahead.from.var), operand_text(ahead.offset)),
                 "the turn whose reads are fetched");
}

void tell(Telling& telling, const Unscheduled&) {
    telling.say("{} is meant to keep its default loops. Nothing changes, but the compiler does not warn that it has no "
                "schedule.",
                telling.stage_name());
}

} // namespace lw::walk
