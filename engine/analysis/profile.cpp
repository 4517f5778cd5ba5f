#include "engine/analysis/profile.h"

#include "engine/analysis/figures.h"
#include "engine/analysis/marks.h"
#include "engine/runtime/samples.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace lw {

namespace {

using FileLine = std::pair<FileId, int>;

/// Times by a stage's position in `Profile::stages`.
using TimesByRank = std::map<size_t, double>;

std::vector<Profile::Stage> computed_stages(const Pipeline& pipeline, const Lowered& lowered) {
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

} // namespace

Profile make_profile(const Pipeline& pipeline, const Lowered& lowered, const Sources& sources, const Samples& samples,
                     double total_ms) {
    const Ir& ir = *pipeline.ir;
    const double sample_ms = samples.total > 0 ? total_ms / static_cast<double>(samples.total) : 0;
    Profile profile{.total_ms = total_ms,
                    .idle_ms = sample_ms * static_cast<double>(samples.idle),
                    .unattributed_ms = sample_ms * static_cast<double>(samples.unattributed),
                    .samples = samples.total,
                    .threads = samples.threads,
                    .stages = computed_stages(pipeline, lowered)};
    if (samples.total == 0) {
        profile.unattributed_ms = total_ms;
    }

    std::map<StageId, size_t> ranks;
    for (const Profile::Stage& stage : profile.stages) {
        ranks.emplace(stage.stage, ranks.size());
    }
    std::map<PlaceId, TimesByRank> places;
    std::map<FileLine, TimesByRank> lines;
    for (const Samples::Count& count : samples.counts) {
        const double ms = sample_ms * static_cast<double>(count.count);
        const Site& site = ir[count.stmt].site;
        profile.statements[count.stmt] += ms;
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
        const bool exact = count.expr && ir.span(ir[count.expr]->origin);
        for (const FileLine& line : lines_of(ir, sources, exact ? ir[count.expr]->origin : site.origin)) {
            lines[line][rank->second] += ms;
        }
    }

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
    for (const auto& [name, ms] : rows) {
        text += fmt::format("{} {:>9} {:>6.1f}%", padded(name, width), time_text(ms), 100 * profile.share(ms));
        for (int cell = 0; cell < std::lround(bar_cells * profile.share(ms)); cell++) {
            text += cell == 0 ? "  █" : "█";
        }
        text += '\n';
    }
    return text + fmt::format("{} {:>9}\n", padded("Total", width), time_text(profile.total_ms));
}

} // namespace lw
