#include "engine/analysis/advice/model/situation.h"

#include "engine/analysis/advice/model/prices.h"
#include "engine/analysis/coverage.h"
#include "engine/analysis/marks.h"
#include "engine/analysis/profile.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace lw::advising {
namespace {

/// A few cores use up all that memory can deliver.
constexpr double most_memory_speedup = 4;
/// With fewer samples, the estimate tells more than the profile.
constexpr int64_t least_samples = 20;

/// The Var or RVar that a loop was made from. Of a fusion, the inner one.
VarId source_of(const LoopOrder& order, VarId var) {
    for (const LoopOrder::Step& step : std::views::reverse(order.steps)) {
        if (const auto* split = std::get_if<Split>(&step.action)) {
            var = var == split->outer.var || var == split->inner.var ? split->old.var : var;
        } else if (const auto* fuse = std::get_if<Fuse>(&step.action)) {
            var = var == fuse->fused.var ? fuse->inner.var : var;
        } else if (const auto& rename = std::get<Rename>(step.action); var == rename.name.var) {
            var = rename.old.var;
        }
    }
    return var;
}

/// A device is taken to keep 8,192 threads busy, in groups of 32, and each at a sixteenth of a core's speed.
double device_speedup(const RunningStage& stage) {
    const double per_block = stage.trips_of(LoopKind::GpuThread) * stage.trips_of(LoopKind::GpuLane);
    const double busy = 8192 * std::min(1.0, per_block / 32);
    return std::min(per_block * stage.trips_of(LoopKind::GpuBlock), busy) / 16;
}

const RunningLoop* innermost_of(const std::vector<RunningLoop>& loops, LoopKind kind) {
    const auto found = std::ranges::find(loops.rbegin(), loops.rend(), kind, &RunningLoop::kind);
    return found == loops.rend() ? nullptr : &*found;
}

} // namespace

double speedup_of(double tasks, int threads) {
    return tasks / std::ceil(tasks / threads);
}

bool RunningStage::is_on_device() const {
    return within(LoopKind::GpuBlock) != nullptr;
}

bool RunningStage::is_inside(PlaceId loop) const {
    return std::ranges::find(around, loop, &RunningLoop::place) != around.end();
}

const RunningLoop* RunningStage::own(LoopKind kind) const {
    return innermost_of(loops, kind);
}

const RunningLoop* RunningStage::within(LoopKind kind) const {
    return innermost_of(around, kind);
}

double RunningStage::trips_of(LoopKind kind) const {
    double product = 1;
    for (const RunningLoop& loop : around) {
        product *= loop.kind == kind ? static_cast<double>(std::max<int64_t>(loop.trips, 1)) : 1;
    }
    return product;
}

bool RunningStage::reads(const Ir& ir, FuncId producer) const {
    return std::ranges::any_of(counts->accesses, [&](const Counts::Access& access) {
        return access.load && ir.buffers[access.buffer].func == producer;
    });
}

Situation::Situation(Evidence given) : evidence(std::move(given)) {
    std::map<StageId, StageCycles> counted = count_cycles(evidence, memory);
    for (const Counts::Stage& counts : evidence.counts.stages) {
        if (const auto found = counted.find(counts.stage); found != counted.end()) {
            time(stages.emplace_back(running_stage(counts, std::move(found->second))));
            cycles += stages.back().wall;
        }
    }
    find_copies(evidence.nest.roots);
    share_out();
}

RunningStage Situation::running_stage(const Counts::Stage& counts, StageCycles stage_cycles) const {
    const StageId variant = tree[stage_cycles.point].stage;
    RunningStage stage{.id = counts.stage,
                       .variant = variant,
                       .func = counts.func,
                       .name = pipeline.name_of(counts.stage),
                       .handle = stage_name(pipeline, variant),
                       .type = std::ranges::max(pipeline.funcs[counts.func].types, {}, &Type::bytes),
                       .counts = &counts,
                       .cycles = std::move(stage_cycles)};
    for (PlaceId at = stage.cycles.point; at; at = tree[at].parent) {
        if (tree[at].kind == PlaceKind::Loop) {
            stage.around.insert(stage.around.begin(), running_loop(at));
        } else if (tree[at].kind == PlaceKind::Production && tree[at].func == stage.func && !stage.production) {
            stage.production = at;
        }
    }
    std::ranges::copy_if(stage.around, std::back_inserter(stage.loops),
                         [&](const RunningLoop& loop) { return loop.stage == stage.id; });
    return stage;
}

RunningLoop Situation::running_loop(PlaceId place) const {
    const Place& loop = tree[place];
    const LoopOrder& order = pipeline.stages[loop.stage].order;
    const auto scheduled = std::ranges::find(order.loops, loop.name, &LoopOrder::Loop::var);
    const std::vector<VarId>& args = pipeline.funcs[loop.func].args;
    const auto arg = std::ranges::find(args, source_of(order, loop.name));
    return {.place = place,
            .stage = definition_of(pipeline, loop.stage),
            .func = loop.func,
            .name = ir[loop.name].name,
            .scheduled = scheduled == order.loops.end() ? LoopOrder::Loop{.var = loop.name} : *scheduled,
            .kind = loop.loop_kind,
            .trips = extent_value(loop.range.extent, values_).value_or(0),
            .has_constant_trips = loop.range.extent && as_int(loop.range.extent),
            .dimension = arg == args.end() ? -1 : static_cast<int>(arg - args.begin())};
}

void Situation::time(RunningStage& stage) const {
    const Counts& counts = evidence.counts;
    if (stage.is_on_device()) {
        stage.speedup = device_speedup(stage);
        stage.launching = stage.own(LoopKind::GpuBlock) ? stage.counts->kernel_launches * price::kernel_launch : 0;
        stage.moving = stage.cycles.traffic();
        stage.wall = stage.cycles.computing() / stage.speedup + stage.moving + stage.launching;
        return;
    }
    stage.speedup = speedup_of(stage.trips_of(LoopKind::Parallel), processor.threads);
    if (const auto storage = counts.storage.find(stage.func); storage != counts.storage.end() && !stage.is_update()) {
        stage.allocating = storage->second.heap_allocations * price::heap_allocation / stage.speedup;
    }
    double outer_tasks = 1;
    for (const RunningLoop& loop : stage.around) {
        const auto counted = counts.loops.find(loop.place);
        if (loop.kind == LoopKind::Parallel && loop.stage == stage.id && counted != counts.loops.end()) {
            // Inside another parallel loop the threads are awake, and have work already.
            const double each = outer_tasks > 1 ? price::parallel_launch / 4 : price::parallel_launch;
            stage.launching += counted->second.entries * each / speedup_of(outer_tasks, processor.threads);
            stage.tasking += counted->second.turns * price::parallel_task / stage.speedup;
        }
        outer_tasks *= loop.kind == LoopKind::Parallel ? static_cast<double>(std::max<int64_t>(loop.trips, 1)) : 1;
    }
    stage.moving = stage.cycles.traffic() / std::min(stage.speedup, most_memory_speedup);
    stage.wall =
        stage.cycles.computing() / stage.speedup + stage.moving + stage.allocating + stage.launching + stage.tasking;
}

void Situation::find_copies(const std::vector<Nest::Node>& nodes) {
    for (const Nest::Node& node : nodes) {
        find_copies(node.children);
        const auto* copy = node.as<Nest::Copy>();
        if (!copy || copy->outside_total || node.skipped) {
            continue;
        }
        RunningCopy made{node.func, node.name, copy->to, 0, static_cast<double>(copy->bytes.value_or(0))};
        for (const StmtId stmt : copy->statements) {
            made.times += evidence.counts.times(stmt);
        }
        made.cycles = made.times * (price::copy + made.bytes * price::copied_byte);
        cycles += made.cycles;
        copies.push_back(std::move(made));
    }
}

void Situation::share_out() {
    double copying = cycles;
    for (RunningStage& stage : stages) {
        stage.share = stage.wall;
        copying -= stage.wall;
    }
    if (const Profile* profile = evidence.profile;
        profile && (profile->samples >= least_samples || !profile->device.empty())) {
        // A kernel is timed as a whole, so the estimate divides its time among its stages.
        std::map<StageId, StageId> timed_as;
        std::map<StageId, double> ms;
        std::map<StageId, double> estimated;
        for (const Profile::Stage& timed : profile->stages) {
            const StageId key = timed_as[timed.stage] = timed.timed_with ? timed.timed_with : timed.stage;
            ms[key] += timed.ms;
            estimated[key] += find(timed.stage) ? find(timed.stage)->wall : 0;
        }
        for (RunningStage& stage : stages) {
            // The profile sets apart the time for which threads wait, which is the fault of the stage they wait for.
            const double waits = stage.is_on_device() ? 1 : profile->threads / stage.speedup;
            const StageId key = timed_as[stage.id];
            stage.share = ms[key] * waits * stage.wall / std::max(estimated[key], 1e-9);
        }
        copying = profile->copy_ms;
    }
    double total = std::max(copying, 0.0);
    for (const RunningStage& stage : stages) {
        total += stage.share;
    }
    for (RunningStage& stage : stages) {
        stage.share = total > 0 ? stage.share / total : 0;
    }
    copy_share = total > 0 ? std::max(copying, 0.0) / total : 0;
}

const RunningStage* Situation::find(StageId stage) const {
    const auto found = std::ranges::find(stages, stage ? definition_of(pipeline, stage) : stage, &RunningStage::id);
    return found == stages.end() ? nullptr : &*found;
}

std::vector<const RunningStage*> Situation::stages_of(FuncId func) const {
    std::vector<const RunningStage*> found;
    for (const RunningStage& stage : stages) {
        if (stage.func == func) {
            found.push_back(&stage);
        }
    }
    return found;
}

std::vector<const RunningStage*> Situation::stages_inside(PlaceId loop) const {
    std::vector<const RunningStage*> found;
    for (const RunningStage& stage : stages) {
        if (stage.is_inside(loop)) {
            found.push_back(&stage);
        }
    }
    return found;
}

std::vector<const RunningStage*> Situation::consumers_of(FuncId func) const {
    const std::vector<Counts::Inlined>& inlined = evidence.counts.inlined;
    const auto entry = std::ranges::find(inlined, func, &Counts::Inlined::func);
    std::vector<const RunningStage*> found;
    for (const RunningStage& stage : stages) {
        if (entry != inlined.end() ? std::ranges::count(entry->consumers, stage.id) > 0
                                   : stage.func != func && stage.reads(ir, func)) {
            found.push_back(&stage);
        }
    }
    return found;
}

FuncId Situation::func_named(const std::string& name) const {
    const std::vector<FuncId>& order = evidence.lowered.order;
    const auto found = std::ranges::find_if(order, [&](FuncId func) { return name_of(func) == name; });
    return found == order.end() ? FuncId() : *found;
}

double Situation::bytes_of(FuncId func) const {
    const auto found = evidence.counts.storage.find(func);
    return found == evidence.counts.storage.end() ? 0 : found->second.largest_bytes;
}

Span Situation::span_of(const RunningStage& stage) const {
    const Func& func = pipeline.funcs[stage.func];
    if (func.compute.directive && !stage.is_update()) {
        return pipeline.span_of(func.compute.directive);
    }
    const auto shapes = std::ranges::find_if(pipeline.directives, [&](const Directive& directive) {
        return directive.stage == stage.variant && is_one_of<Split, Fuse, Reorder, Mark>(directive);
    });
    return shapes == pipeline.directives.end() ? definition_span(stage.id) : ir.span(shapes->origin);
}

Span Situation::definition_span(StageId stage) const {
    const Span whole = ir.span(pipeline.stages[stage].origin);
    const std::vector<Span>& mentions = pipeline.funcs[pipeline.stages[stage].func].mentions;
    const auto name = std::ranges::find_if(
        mentions, [&](const Span& mention) { return mention.file == whole.file && mention.begin == whole.begin; });
    return name == mentions.end() ? whole : *name;
}

} // namespace lw::advising
