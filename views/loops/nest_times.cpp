#include "views/loops/nest_times.h"

#include <algorithm>

namespace lw {
namespace {

using StageOffsets = std::map<StageId, double>;
/// Copies belong to no stage. They stand one after the other, from this entry on.
constexpr StageId of_copies{};

bool is_of(const Profile::DeviceWork& work, const Nest::Node& node) {
    const auto* kernel = node.as<Nest::Kernel>();
    return std::ranges::count(kernel ? kernel->statements : node.as<Nest::Copy>()->statements, work.stmt) > 0;
}

/// The device times a kernel as a whole, so nothing inside one gets a row.
void add_device_row(const Nest::Node& node, const Profile& profile, StageOffsets& offsets, NestTimes& times) {
    for (const Profile::DeviceWork& work : profile.device_work) {
        if (is_of(work, node)) {
            NestTimes::Row& row = times.rows[node.key];
            row.ms += work.ms;
            row.apart = work.outside_total;
            row.share = row.apart ? 0 : profile.share(row.ms);
            const double begin = offsets[node.as<Nest::Copy>() ? of_copies : work.stage];
            row.segments.assign(row.apart ? 0 : 1, {node.func, begin, std::min(begin + row.share, 1.0)});
        }
    }
}

void add_rows(const std::vector<Nest::Node>& nodes, const Profile& profile, StageOffsets& offsets, NestTimes& times) {
    for (const Nest::Node& node : nodes) {
        if (node.as<Nest::Allocation>() || node.as<Nest::Mark>() || node.skipped) {
            continue;
        }
        if (node.as<Nest::Kernel>() || node.as<Nest::Copy>()) {
            add_device_row(node, profile, offsets, times);
            offsets[of_copies] += node.as<Nest::Copy>() && times.find(node) ? times.find(node)->share : 0;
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

const TimeChange* NestTimes::change_of(const Nest::Node& node) const {
    const auto change = changes.stages.find(node.name);
    const bool is_stage = node.as<Nest::Compute>() || node.as<Nest::Kernel>();
    return is_stage && change != changes.stages.end() ? &change->second : nullptr;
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
    offsets[of_copies] = take(profile.copy_ms).segments[0].begin;
    NestTimes times{.threads = profile.threads, .on_device = !profile.device.empty()};
    times.unattributed = take(profile.unattributed_ms);
    times.idle = take(profile.idle_ms);
    add_rows(nest.roots, profile, offsets, times);
    return times;
}

} // namespace lw
