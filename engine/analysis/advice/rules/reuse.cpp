// Where a Func is computed and stored trades repeated work against traffic and allocations.

#include "engine/analysis/advice/model/prices.h"
#include "engine/analysis/advice/remedies/loop_moves.h"
#include "engine/analysis/advice/remedies/placements.h"
#include "engine/analysis/advice/rules/rules.h"
#include "engine/analysis/advice/words.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <ranges>

namespace lw::advising {
namespace {

constexpr double heavy_repeats = 1.5;
/// What it costs to store a value and load it again, in scalar cycles, with a margin.
constexpr double storing_cycles = 2.5;
/// A Func that is needed at so few points beside those that are computed is a table.
constexpr double table_repeats = 256;

/// It belongs at the root, however little an inner level would seem to cost.
bool is_small_table(double repeats, double needed) {
    return repeats >= table_repeats && needed <= 1 << 16;
}

bool is_inlined_reduction(const Pipeline& pipeline, FuncId func) {
    return pipeline.funcs[func].stages.size() > 1 &&
           pipeline.funcs[func].compute.level.kind == LoopLevel::Kind::Inline && !pipeline.output_of(func);
}

/// Whether data decide where an access reads, so that vectors make it no cheaper.
bool is_look_up(Expr access) {
    bool found = false;
    for_each_node(access->args, [&](Expr e) { found |= e->op == Op::Call || e->is_load(); });
    return found;
}

/// Of one point of a definition, without the Funcs that are inlined into it.
double own_cycles(const Situation& situation, StageId stage) {
    double total = 0;
    std::vector<Expr> pending = situation.pipeline.stages[stage].values;
    std::unordered_map<Expr, bool> seen;
    while (!pending.empty()) {
        const Expr e = pending.back();
        pending.pop_back();
        if (std::exchange(seen[e], true)) {
            continue;
        }
        if (e->op == Op::Call && is_inlined_reduction(situation.pipeline, e->func())) {
            for (const RunningStage* inner : situation.stages_of(e->func())) {
                total +=
                    inner->cycles.computing() / std::max(situation.stages_of(e->func()).front()->counts->points, 1.0);
            }
        } else if (e->op == Op::Call || e->is_load()) {
            total += is_look_up(e) ? price::lone_lane : 0.3;
        } else {
            total += operation_cycles(e, situation.processor);
            pending.insert(pending.end(), e->args.begin(), e->args.end());
        }
    }
    return total;
}

/// The inlined Funcs that are computed in the same stages.
struct InlinedGroup {
    struct Member {
        const Counts::Inlined* counts;
        /// For one point, with the cheaper Funcs that it calls.
        double cycles = 0;

        double waste() const { return (counts->points - counts->needed) * cycles; }
    };

    /// Those that are worth storing.
    std::vector<Member> members;
    double wasted = 0;
};

/// A Func that only one other calls, point for point, is stored by storing that one.
bool is_absorbed(const Situation& situation, const Counts::Inlined& inlined) {
    std::vector<FuncId> callers;
    std::ranges::copy_if(situation.evidence.lowered.order, std::back_inserter(callers), [&](FuncId func) {
        return std::ranges::count(producers_of(situation.pipeline, func), inlined.func) > 0;
    });
    const std::vector<Counts::Inlined>& all = situation.evidence.counts.inlined;
    const auto caller =
        callers.size() == 1 ? std::ranges::find(all, callers.front(), &Counts::Inlined::func) : all.end();
    return caller != all.end() && inlined.recomputation() <= 1.2 * caller->recomputation();
}

using GroupKey = std::pair<std::vector<StageId>, bool>;

std::map<GroupKey, InlinedGroup> group_inlined(const Situation& situation) {
    std::map<GroupKey, InlinedGroup> groups;
    std::map<FuncId, double> passed_on;
    for (const Counts::Inlined& inlined : situation.evidence.counts.inlined) {
        if (inlined.recomputation() < heavy_repeats) {
            continue;
        }
        const double own = own_cycles(situation, situation.pipeline.funcs[inlined.func].stages.front());
        double cycles = own;
        for (const FuncId producer : producers_of(situation.pipeline, inlined.func)) {
            cycles += passed_on[producer];
        }
        const bool is_table = is_small_table(inlined.recomputation(), inlined.needed);
        InlinedGroup& group = groups[{inlined.consumers, is_table}];
        group.wasted += (inlined.points - inlined.needed) * own;
        const bool is_worth_storing = cycles >= 0.75 && (inlined.recomputation() - 1) * cycles >= storing_cycles;
        if (is_worth_storing && !is_absorbed(situation, inlined)) {
            group.members.push_back({&inlined, cycles});
        } else {
            passed_on[inlined.func] = cycles;
        }
    }
    return groups;
}

/// What the hosts spend on their definitions and on all that is inlined into them, by the same measure as `wasted`.
double definition_cycles(const Situation& situation, const std::vector<StageId>& hosts) {
    double total = 0;
    for (const StageId host : hosts) {
        total += situation.find(host) ? situation.find(host)->counts->points * (own_cycles(situation, host) + 1) : 0;
    }
    for (const Counts::Inlined& inlined : situation.evidence.counts.inlined) {
        if (std::ranges::find_first_of(inlined.consumers, hosts) != inlined.consumers.end()) {
            total += inlined.points * own_cycles(situation, situation.pipeline.funcs[inlined.func].stages.front());
        }
    }
    return total;
}

std::string inlined_text(const InlinedGroup& group, const RunningStage& host) {
    const Counts::Inlined& worst = *group.members.front().counts;
    std::string text = fmt::format("'{}' is inlined into '{}', which computes each of its points {} times", worst.name,
                                   host.name, amount_text(worst.recomputation()));
    std::vector<std::string> others;
    for (const InlinedGroup::Member& member : group.members | std::views::drop(1)) {
        others.push_back(member.counts->name);
    }
    return others.empty()
               ? text
               : fmt::format("{}. {} {} repeated too", text, names_text(others), others.size() > 1 ? "are" : "is");
}

void offer_places(Finding& finding, const Situation& situation, const InlinedGroup& group, bool is_table) {
    std::vector<FuncId> funcs;
    funcs.reserve(group.members.size());
    for (const InlinedGroup::Member& member : group.members) {
        funcs.push_back(member.counts->func);
    }
    const FuncId worst = funcs.front();
    std::ranges::sort(funcs, {},
                      [&](FuncId func) { return std::ranges::find(situation.evidence.lowered.order, func); });
    finding.offer(is_table ? Remedies{at_root(situation, funcs)} : placements(situation, funcs));
    if (funcs.size() > 1) {
        finding.offer(is_table ? Remedies{at_root(situation, {worst})} : placements(situation, {worst}));
    }
}

const RunningLoop* loop_at(const RunningStage& stage, PlaceId place) {
    const auto found = std::ranges::find(stage.around, place, &RunningLoop::place);
    return found == stage.around.end() ? nullptr : &*found;
}

} // namespace

void find_recomputed_stages(const Situation& situation, Findings& findings) {
    for (const RunningStage& stage : situation.stages) {
        const double repeats = stage.counts->recomputation() / tail_overwork(situation, stage);
        // The halo of a block's tile is the price of shared memory.
        if (stage.is_update() || stage.is_at_root() || repeats < (stage.is_on_device() ? 2.5 : heavy_repeats)) {
            continue;
        }
        const RunningLoop& level = stage.around[stage.around.size() - stage.loops.size() - 1];
        Finding& finding = add_finding(
            findings, situation, AdviceKind::Recomputation, stage, {},
            fmt::format(
                "each point of '{}' is computed {} times, as the turns of '{}' in '{}' need overlapping regions "
                "and keep nothing for each other",
                stage.name, amount_text(repeats), level.name, situation.name_of(level.func)));
        for (const RunningStage* repeated : situation.stages_of(stage.func)) {
            finding.lose(*repeated, 1 - 1 / repeats);
        }
        if (is_small_table(repeats, stage.counts->points / repeats)) {
            finding.offer({at_root(situation, {stage.func})});
        }
        finding.offer(placements(situation, {stage.func}));
    }
}

void find_recomputed_inlines(const Situation& situation, Findings& findings) {
    for (auto& [key, group] : group_inlined(situation)) {
        const std::vector<StageId>& hosts = key.first;
        const RunningStage* host = hosts.empty() ? nullptr : situation.find(hosts.back());
        if (group.members.empty() || !host) {
            continue;
        }
        std::ranges::stable_sort(group.members, std::greater(), &InlinedGroup::Member::waste);
        const FuncId worst = group.members.front().counts->func;
        const Func& func = situation.pipeline.funcs[worst];
        const Span span = func.compute.directive ? situation.pipeline.span_of(func.compute.directive)
                                                 : situation.definition_span(func.stages.front());
        Finding& finding =
            add_finding(findings, situation, AdviceKind::Recomputation, *host, span, inlined_text(group, *host));
        finding.advice.func = worst;
        finding.advice.subject = func.name;
        const double fraction = group.wasted / std::max(definition_cycles(situation, hosts), 1.0);
        for (const RunningStage& stage : situation.stages) {
            const auto is_host = [&](const RunningLoop& loop) { return std::ranges::count(hosts, loop.stage) > 0; };
            if (std::ranges::count(hosts, stage.id) > 0 ||
                (is_inlined_reduction(situation.pipeline, stage.func) && std::ranges::any_of(stage.around, is_host))) {
                finding.lose(stage, fraction * part_of(stage, stage.cycles.computing()));
            }
        }
        offer_places(finding, situation, group, key.second);
    }
}

void find_round_trips(const Situation& situation, Findings& findings) {
    for (const RunningStage& stage : situation.stages) {
        const double bytes = situation.bytes_of(stage.func);
        const std::vector<const RunningStage*> consumers = situation.consumers_of(stage.func);
        if (stage.is_update() || consumers.empty() || bytes <= 2 * situation.processor.own_cache_bytes) {
            continue;
        }
        const std::string& consumer = consumers.back()->name;
        const std::string message =
            stage.is_on_device()
                ? fmt::format("all {} of '{}' go to device memory, and the kernel of '{}' reads them back",
                              size_text(bytes), stage.name, consumer)
                : fmt::format("all {} of '{}' are written before '{}' reads them, and a core's own cache holds {}",
                              size_text(bytes), stage.name, consumer, size_text(situation.processor.own_cache_bytes));
        Finding& finding = add_finding(findings, situation, AdviceKind::RoundTrip, stage, {}, message);
        lose_traffic(finding, situation, stage.func);
        finding.offer(inlining(situation, stage.func));
        finding.offer(placements(situation, {stage.func}));
    }
}

void find_inner_allocations(const Situation& situation, Findings& findings) {
    for (const RunningStage& stage : situation.stages) {
        const RunningLoop* level = stage.production
                                       ? loop_at(stage, situation.tree[situation.tree[stage.production].storage].parent)
                                       : nullptr;
        if (!level || stage.allocating < 0.1 * stage.wall) {
            continue;
        }
        const Func& func = situation.pipeline.funcs[stage.func];
        Finding& finding = add_finding(
            findings, situation, AdviceKind::InnerAllocation, stage,
            situation.pipeline.span_of(func.memory == MemoryType::Heap ? func.memory_by : func.store.directive),
            fmt::format("'{}' is allocated on the heap {} times, in each turn of '{}', for only {} each time",
                        stage.name, amount_text(situation.evidence.counts.storage.at(stage.func).heap_allocations),
                        level->name, size_text(situation.bytes_of(stage.func))));
        finding.lose(stage, stage.allocating / stage.wall);
        if (func.memory == MemoryType::Heap) {
            finding.offer({{fmt::format("Let '{}' go on the stack", stage.name),
                            {move_on(stage, Move::Remove{situation.pipeline.span_of(func.memory_by)})}}});
        }
        // Storage cannot leave a parallel loop.
        const auto task =
            std::find_if(std::make_reverse_iterator(level + 1), std::make_reverse_iterator(stage.around.data()),
                         [](const RunningLoop& loop) { return loop.kind == LoopKind::Parallel; });
        if (task.base() == stage.around.data()) {
            finding.offer(
                {{fmt::format("Allocate '{}' once", stage.name), {{{func.name}, Move::Call{"hoist_storage_root"}}}}});
        } else if (&*task != level) {
            finding.offer(
                {{fmt::format("Allocate '{}' once for each task", stage.name),
                  {{{func.name}, Move::Call{"hoist_storage", {situation.name_of(task->func), task->name}}}}}});
        }
        finding.offer({{fmt::format("Put '{}' on the stack", stage.name),
                        {{{func.name}, Move::Call{"store_in", {"MemoryType::Stack"}}}}}});
        finding.offer(placements(situation, {stage.func}));
    }
}

} // namespace lw::advising
