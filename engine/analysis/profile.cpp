#include "engine/analysis/profile.h"

#include "engine/analysis/figures.h"
#include "engine/analysis/marks.h"
#include "engine/ir/rewrite.h"
#include "engine/runtime/samples.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace lw {

namespace {

using FileLine = std::pair<FileId, int>;

/// Times by a stage's position in `Profile::stages`.
using TimesByRank = std::map<size_t, double>;

std::vector<Profile::Stage> untimed_stages(const Pipeline& pipeline, const Lowered& lowered) {
    std::set<StageId> computed;
    for (const Place& place : lowered.tree) {
        if (place.kind == PlaceKind::Stage) {
            computed.insert(definition_of(pipeline, place.stage));
        }
    }
    std::vector<Profile::Stage> stages;
    for (const FuncId func : lowered.order) {
        for (const StageId stage : pipeline.funcs[func].stages) {
            if (computed.contains(stage)) {
                stages.push_back({stage, func, pipeline.name_of(stage)});
            }
        }
    }
    return stages;
}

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

/// Also sets the time that is left over.
std::vector<Spent> share_out(const Pipeline& pipeline, const Samples& samples, Profile& profile) {
    const Ir& ir = *pipeline.ir;
    const double sample_ms = samples.total > 0 ? profile.total_ms / static_cast<double>(samples.total) : 0;
    std::vector<Spent> spent;
    for (const Samples::Count& count : samples.counts) {
        const bool exact = count.expr && ir.span(ir[count.expr]->origin);
        spent.push_back({count.stmt, exact ? ir[count.expr]->origin : ir[count.stmt].site.origin,
                         sample_ms * static_cast<double>(count.count)});
    }
    profile.idle_ms = sample_ms * static_cast<double>(samples.idle);
    profile.unattributed_ms =
        samples.total > 0 ? sample_ms * static_cast<double>(samples.unattributed) : profile.total_ms;

    double& waited_ms = samples.total > 0 ? profile.idle_ms : profile.unattributed_ms;
    for (const Profile::DeviceWork& work : profile.device_work) {
        if (!work.outside_total) {
            const std::map<StageId, StmtId> stores = stores_by_stage(pipeline, work.stmt);
            const StmtId at = stores.contains(work.stage) ? stores.at(work.stage) : work.stmt;
            spent.push_back({work.stmt, ir[at].site.origin, work.ms});
            waited_ms -= work.ms;
        }
    }
    // The device was timed in other runs than the total, or worked beside the host.
    if (waited_ms < 0) {
        const double scale = profile.total_ms / (profile.total_ms - std::exchange(waited_ms, 0));
        profile.unattributed_ms *= scale;
        for (Spent& each : spent) {
            each.ms *= scale;
        }
    }
    return spent;
}

std::string name_of_stage(const Profile& profile, StageId stage) {
    const auto found = std::ranges::find(profile.stages, stage, &Profile::Stage::stage);
    return found == profile.stages.end() ? "" : found->name;
}

std::string title_of_work(const Profile& profile, const Profile::DeviceWork& work) {
    using Kind = Profile::DeviceWork::Kind;
    if (work.kind != Kind::Dispatch) {
        return fmt::format("copy {} to the {}", work.name, work.kind == Kind::CopyToDevice ? "device" : "host");
    }
    std::vector<std::string> others;
    for (const StageId stage : work.stages) {
        if (stage != work.stage) {
            others.push_back(name_of_stage(profile, stage));
        }
    }
    if (others.size() > 3) {
        return fmt::format("dispatch {}, with {} more stages", work.name, others.size());
    }
    return fmt::format("dispatch {}{}{}", work.name, others.empty() ? "" : ", with ", fmt::join(others, ", "));
}

std::string device_table(const Profile& profile) {
    size_t width = 0;
    for (const Profile::DeviceWork& work : profile.device_work) {
        width = std::max(width, character_count(title_of_work(profile, work)));
    }
    std::string text =
        fmt::format("\nOn {}{}:\n", profile.device,
                    profile.device_is_software ? ", a software device, whose times say little of a GPU's" : "");
    for (const Profile::DeviceWork& work : profile.device_work) {
        text += fmt::format("{} {:>9}", padded(title_of_work(profile, work), width), time_text(work.ms));
        text += work.count != 1 ? fmt::format("  {:g} times", work.count) : "";
        text += work.bytes > 0 ? "  " + bytes_text(work.bytes) : "";
        text += work.outside_total ? ", not in the total\n" : "\n";
    }
    return text;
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
    }
    mark_stages_in_others_kernels(profile);

    for (const auto& [place, times] : places) {
        profile.places[place] = summed(times, profile.stages);
    }
    for (const auto& [line, times] : lines) {
        profile.lines.push_back({line.first, line.second, summed(times, profile.stages)});
    }
    return profile;
}

std::string to_text(const Profile& profile) {
    constexpr double bar_cells = 30;
    std::vector<std::pair<std::string, double>> rows;
    rows.reserve(profile.stages.size() + 2);
    for (const Profile::Stage& stage : profile.stages) {
        rows.emplace_back(stage.name, stage.ms);
    }
    if (profile.idle_ms > 0) {
        rows.emplace_back("(idle)", profile.idle_ms);
    }
    if (profile.unattributed_ms > 0) {
        rows.emplace_back("(unattributed)", profile.unattributed_ms);
    }
    size_t width = std::string_view("Stage").size();
    for (const auto& [name, ms] : rows) {
        width = std::max(width, character_count(name));
    }

    std::string text = fmt::format("{} {:>9} {:>7}\n", padded("Stage", width), "Time", "Share");
    for (size_t row = 0; row < rows.size(); row++) {
        const auto& [name, ms] = rows[row];
        if (const StageId host = row < profile.stages.size() ? profile.stages[row].timed_with : StageId{}) {
            text += fmt::format("{}   in the kernel of {}\n", padded(name, width), name_of_stage(profile, host));
            continue;
        }
        text += fmt::format("{} {:>9} {:>6.1f}%", padded(name, width), time_text(ms), 100 * profile.share(ms));
        for (int cell = 0; cell < std::lround(bar_cells * profile.share(ms)); cell++) {
            text += cell == 0 ? "  █" : "█";
        }
        text += '\n';
    }
    text += fmt::format("{} {:>9}\n", padded("Total", width), time_text(profile.total_ms));
    return profile.device.empty() ? text : text + device_table(profile);
}

} // namespace lw
