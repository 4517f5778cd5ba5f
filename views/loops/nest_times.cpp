#include "views/loops/nest_times.h"

namespace lw {
namespace {

using StageOffsets = std::map<StageId, double>;

void add_rows(const std::vector<Nest::Node>& nodes, const Profile& profile, StageOffsets& offsets, NestTimes& times) {
    for (const Nest::Node& node : nodes) {
        if (node.as<Nest::Allocation>() || node.as<Nest::Mark>() || node.skipped) {
            continue;
        }
        NestTimes::Row& row = times.rows[node.key];
        if (const auto time = profile.places.find(node.timed); time != profile.places.end()) {
            // The reductions that are computed for one value stand beside it, with times of their own.
            const bool is_own_only = node.as<Nest::Compute>() && node.timed == node.place;
            for (const Profile::Part& part : time->second.parts) {
                if (!is_own_only || part.stage == node.stage) {
                    const double begin = offsets[part.stage];
                    row.segments.push_back({part.func, begin, begin + profile.share(part.ms)});
                    row.ms += part.ms;
                }
            }
            row.share = profile.share(row.ms);
        }
        add_rows(node.children, profile, offsets, times);
    }
}

} // namespace

const NestTimes::Row* NestTimes::find(const Nest::Node& node) const {
    const auto row = rows.find(node.key);
    return row != rows.end() ? &row->second : nullptr;
}

NestTimes time_nest(const Nest& nest, const Profile& profile) {
    double used = 0;
    const auto take = [&](double ms) {
        const double begin = std::exchange(used, used + profile.share(ms));
        return NestTimes::Row{ms, profile.share(ms), {{FuncId(), begin, used}}};
    };
    StageOffsets offsets;
    for (const Profile::Stage& stage : profile.stages) {
        offsets[stage.stage] = take(stage.ms).segments[0].begin;
    }
    NestTimes times{.threads = profile.threads};
    times.unattributed = take(profile.unattributed_ms);
    times.idle = take(profile.idle_ms);
    add_rows(nest.roots, profile, offsets, times);
    return times;
}

} // namespace lw
