#include "engine/analysis/profile.h"

#include "engine/analysis/marks.h"
#include "engine/ir/rewrite.h"
#include "engine/runtime/samples.h"

#include <algorithm>
#include <set>
#include <utility>

namespace lw {

namespace {

using FileLine = std::pair<FileId, int>;

/// Times by a stage's position in `Profile::stages`.
using TimesByRank = std::map<size_t, double>;

std::vector<Profile::Stage> untimed_stages(const Pipeline& pipeline, const Lowered& lowered) {
    std::vector<Profile::Stage> stages;
    for (const StageId stage : computed_stages(pipeline, lowered)) {
        stages.push_back({stage, pipeline.stages[stage].func, pipeline.name_of(stage)});
    }
    return stages;
}

/// Finds the inlined Func in whose definition a node was written.
class Authors {
public:
    Authors(const Pipeline& pipeline, const std::vector<Profile::Stage>& stages) : pipeline_(pipeline) {
        for (const Profile::Stage& stage : stages) {
            with_loops_.insert(stage.func);
        }
    }

    /// None if it is the stage's own.
    FuncId of(StageId stage, OriginId origin) {
        const auto [entry, is_new] = by_stage_.try_emplace(stage);
        if (is_new) {
            gather(stage, entry->second);
        }
        const auto found = entry->second.find(origin);
        return found != entry->second.end() ? found->second : FuncId();
    }

private:
    /// An Expr that several definitions share goes to the one nearest to the stage.
    void gather(StageId stage, std::map<OriginId, FuncId>& authors) const {
        std::vector<FuncId> funcs{FuncId()};
        for (size_t next = 0; next < funcs.size(); next++) {
            const FuncId author = funcs[next];
            const StageId definition = author ? pipeline_.funcs[author].stages.front() : stage;
            for_each_node(expressions_of(pipeline_.stages[definition]), [&](Expr e) {
                authors.emplace(e->origin, author);
                if (e->op == Op::Call && !with_loops_.contains(e->func()) &&
                    std::ranges::count(funcs, e->func()) == 0) {
                    funcs.push_back(e->func());
                }
            });
        }
    }

    const Pipeline& pipeline_;
    std::set<FuncId> with_loops_;
    std::map<StageId, std::map<OriginId, FuncId>> by_stage_;
};

/// The line of an origin, and those of the helper calls that led to it.
std::set<FileLine> lines_of(const Ir& ir, const Sources& sources, OriginId origin) {
    std::set<FileLine> lines;
    for (; origin; origin = ir.origins[origin].caller) {
        const Origin& at = ir.origins[origin];
        if (at.span && at.iteration < 0) {
            lines.emplace(at.span.file, sources[at.span.file].position(at.span.begin).line);
        }
    }
    return lines;
}

Profile::Time summed(const TimesByRank& times, const std::vector<Profile::Stage>& stages) {
    Profile::Time time;
    for (const auto& [rank, ms] : times) {
        time.ms += ms;
        time.parts.push_back({stages[rank].stage, stages[rank].func, ms});
    }
    return time;
}

/// The Stores of a kernel, the last for each stage.
std::map<StageId, StmtId> stores_by_stage(const Pipeline& pipeline, StmtId kernel) {
    const Ir& ir = *pipeline.ir;
    std::map<StageId, StmtId> stores;
    for_each_stmt(ir, kernel, [&](StmtId id) {
        if (ir[id].as<Store>()) {
            stores[definition_of(pipeline, ir[id].site.stage)] = id;
        }
    });
    return stores;
}

Profile::DeviceWork work_of(const Pipeline& pipeline, const Profile& profile, const DeviceTimes::Entry& entry,
                            int64_t runs) {
    using Kind = Profile::DeviceWork::Kind;
    const Ir& ir = *pipeline.ir;
    Profile::DeviceWork work{.stmt = entry.stmt,
                             .stage = definition_of(pipeline, ir[entry.stmt].site.stage),
                             .count = static_cast<double>(entry.count) / static_cast<double>(runs),
                             .ms = entry.ms / static_cast<double>(runs),
                             .bytes = entry.bytes / runs,
                             .outside_total = entry.outside_total};
    if (const auto* transfer = ir[entry.stmt].as<Transfer>()) {
        work.kind = transfer->to == MemorySide::Device ? Kind::CopyToDevice : Kind::CopyToHost;
        work.func = ir.buffers[transfer->buffer].func;
        work.name = ir.buffers[transfer->buffer].name;
        return work;
    }
    const std::map<StageId, StmtId> stores = stores_by_stage(pipeline, entry.stmt);
    for (const Profile::Stage& stage : profile.stages) {
        if (stores.contains(stage.stage)) {
            work.stages.push_back(stage.stage);
        }
        if (stage.stage == work.stage) {
            work.func = stage.func;
            work.name = stage.name;
        }
    }
    return work;
}

void add_device_work(const Pipeline& pipeline, const Lowered& lowered, const DeviceTimes& times, Profile& profile) {
    profile.device = times.device;
    profile.device_is_software = times.is_software;
    if (times.runs == 0) {
        return;
    }
    for_each_stmt(*pipeline.ir, lowered.program, [&](StmtId stmt) {
        const auto entry = std::ranges::lower_bound(times.entries, stmt, std::less(), &DeviceTimes::Entry::stmt);
        if (entry != times.entries.end() && entry->stmt == stmt && entry->count > 0) {
            profile.device_work.push_back(work_of(pipeline, profile, *entry, times.runs));
        }
    });
}

void mark_stages_in_others_kernels(Profile& profile) {
    for (Profile::Stage& stage : profile.stages) {
        for (const Profile::DeviceWork& work : profile.device_work) {
            if (stage.ms == 0 && work.stage != stage.stage && std::ranges::count(work.stages, stage.stage) > 0) {
                stage.timed_with = work.stage;
            }
        }
    }
}

/// Some of the time, with where it was spent.
struct Spent {
    StmtId stmt;
    OriginId origin;
    double ms = 0;
};

/// The device's clock is believed, but it ran in other runs than the total, and so may pass it. Gives its sum.
double fit_device_work(Profile& profile) {
    double sum_ms = 0;
    for (const Profile::DeviceWork& work : profile.device_work) {
        sum_ms += work.outside_total ? 0 : work.ms;
    }
    for (Profile::DeviceWork& work : profile.device_work) {
        work.ms *= !work.outside_total && sum_ms > profile.total_ms ? profile.total_ms / sum_ms : 1;
    }
    return std::min(sum_ms, profile.total_ms);
}

/// Shares out what the device leaves of the total, and sets the time that belongs to no statement.
std::vector<Spent> host_time(const Pipeline& pipeline, const Samples& samples, double device_ms, Profile& profile) {
    const Ir& ir = *pipeline.ir;
    const double host_ms = profile.total_ms - device_ms;
    if (samples.total == 0) {
        profile.unattributed_ms = host_ms;
        return {};
    }
    const auto waits = [&](const Samples::Count& count) {
        return ir[count.stmt].as<Kernel>() || ir[count.stmt].as<Transfer>();
    };
    int64_t busy = samples.total - samples.idle;
    for (const Samples::Count& count : samples.counts) {
        busy -= waits(count) ? count.count : 0;
    }
    // The host mostly waits while the device works. Where it worked beside it, its own time gives way.
    const double sample_ms = std::min(profile.total_ms / static_cast<double>(samples.total),
                                      host_ms / static_cast<double>(std::max<int64_t>(busy, 1)));
    profile.unattributed_ms = sample_ms * static_cast<double>(samples.unattributed);
    profile.idle_ms = busy < samples.total ? std::max(host_ms - sample_ms * static_cast<double>(busy), 0.0) : 0;
    std::vector<Spent> spent;
    for (const Samples::Count& count : samples.counts) {
        if (!waits(count)) {
            const bool exact = count.expr && ir.span(ir[count.expr]->origin);
            spent.push_back({count.stmt, exact ? ir[count.expr]->origin : ir[count.stmt].site.origin,
                             sample_ms * static_cast<double>(count.count)});
        }
    }
    return spent;
}

/// All the time but that of copies, which belongs to no stage.
std::vector<Spent> share_out(const Pipeline& pipeline, const Samples& samples, Profile& profile) {
    const Ir& ir = *pipeline.ir;
    std::vector<Spent> spent = host_time(pipeline, samples, fit_device_work(profile), profile);
    std::set<StageId> on_device;
    for (const Profile::DeviceWork& work : profile.device_work) {
        on_device.insert(work.stages.begin(), work.stages.end());
    }
    // The host only prepares these, and a stage's time should be that of its kernels.
    std::erase_if(spent, [&](const Spent& each) {
        const bool prepares = on_device.contains(definition_of(pipeline, ir[each.stmt].site.stage));
        profile.unattributed_ms += prepares ? each.ms : 0;
        return prepares;
    });
    for (const Profile::DeviceWork& work : profile.device_work) {
        if (work.kind == Profile::DeviceWork::Kind::Dispatch) {
            const std::map<StageId, StmtId> stores = stores_by_stage(pipeline, work.stmt);
            const StmtId at = stores.contains(work.stage) ? stores.at(work.stage) : work.stmt;
            spent.push_back({work.stmt, ir[at].site.origin, work.ms});
        } else if (!work.outside_total) {
            profile.copy_ms += work.ms;
            profile.statements[work.stmt] += work.ms;
        }
    }
    return spent;
}

} // namespace

Profile make_profile(const Pipeline& pipeline, const Lowered& lowered, const Sources& sources, const Samples& samples,
                     double total_ms) {
    const Ir& ir = *pipeline.ir;
    Profile profile{.total_ms = total_ms,
                    .samples = samples.total,
                    .threads = samples.threads,
                    .stages = untimed_stages(pipeline, lowered)};
    add_device_work(pipeline, lowered, samples.on_device, profile);

    std::map<StageId, size_t> ranks;
    for (const Profile::Stage& stage : profile.stages) {
        ranks.emplace(stage.stage, ranks.size());
    }
    std::map<PlaceId, TimesByRank> places;
    std::map<FileLine, TimesByRank> lines;
    std::map<FuncId, TimesByRank> inlined;
    Authors authors(pipeline, profile.stages);
    for (const auto& [stmt, origin, ms] : share_out(pipeline, samples, profile)) {
        const Site& site = ir[stmt].site;
        profile.statements[stmt] += ms;
        // The checks and bounds of the whole pipeline belong to no stage.
        const auto rank = ranks.find(definition_of(pipeline, site.stage));
        if (rank == ranks.end()) {
            profile.unattributed_ms += ms;
            continue;
        }
        profile.stages[rank->second].ms += ms;
        for (PlaceId place = site.place; place; place = lowered.tree[place].parent) {
            places[place][rank->second] += ms;
        }
        for (const FileLine& line : lines_of(ir, sources, origin)) {
            lines[line][rank->second] += ms;
        }
        inlined[authors.of(rank->first, origin)][rank->second] += ms;
    }
    mark_stages_in_others_kernels(profile);

    for (const auto& [place, times] : places) {
        profile.places[place] = summed(times, profile.stages);
    }
    for (const auto& [line, times] : lines) {
        profile.lines.push_back({line.first, line.second, summed(times, profile.stages)});
    }
    for (const FuncId func : lowered.order) {
        if (inlined.contains(func)) {
            profile.inlined.push_back({func, pipeline.funcs[func].name, summed(inlined[func], profile.stages)});
        }
    }
    return profile;
}

} // namespace lw
