#include "views/profile/profile_rows.h"

#include <QCollator>

#include <algorithm>
#include <cmath>

namespace lw {
namespace {

ProfileRow row_of(const Profile::DeviceWork& work) {
    using Work = Profile::DeviceWork::Kind;
    ProfileRow row{.kind = work.kind == Work::Dispatch       ? ProfileRow::Kind::Dispatch
                           : work.kind == Work::CopyToDevice ? ProfileRow::Kind::CopyToDevice
                                                             : ProfileRow::Kind::CopyToHost,
                   .stage = work.stage,
                   .name = work.name,
                   .ms = work.ms,
                   .note = work.kind == Work::Dispatch       ? "kernel"
                           : work.kind == Work::CopyToDevice ? "to device"
                                                             : "to host",
                   .bytes = work.bytes,
                   .outside_total = work.outside_total};
    if (const int64_t count = std::llround(work.count); count > 1) {
        row.note += " ×" + std::to_string(count);
    }
    return row;
}

void add_device_work(const Profile& profile, bool outside_total, std::vector<ProfileRow>& rows) {
    const size_t first = rows.size();
    for (const Profile::DeviceWork& work : profile.device_work) {
        if (work.outside_total != outside_total) {
            continue;
        }
        if (rows.size() == first) {
            rows.push_back({.kind = ProfileRow::Kind::Heading,
                            .name = outside_total ? "Apart from the total" : "Dispatches and copies in the total"});
        }
        rows.push_back(row_of(work));
    }
}

} // namespace

std::vector<ProfileRow> profile_rows(const Profile& profile, ProfileOrder order) {
    std::vector<ProfileRow> rows;
    rows.reserve(profile.stages.size() + 2);
    for (const Profile::Stage& stage : profile.stages) {
        rows.push_back({ProfileRow::Kind::Stage, stage.stage, stage.name, stage.ms});
        const auto host = std::ranges::find(profile.stages, stage.timed_with, &Profile::Stage::stage);
        rows.back().timed_with = host != profile.stages.end() ? host->name : "";
    }

    // step_2 comes before step_10. The C locale would ignore the numeric mode.
    QCollator names{QLocale(QLocale::English)};
    names.setNumericMode(true);
    std::ranges::stable_sort(rows, [&](const ProfileRow& a, const ProfileRow& b) {
        if (order == ProfileOrder::Name || order == ProfileOrder::NameReversed) {
            const int sign = names.compare(QString::fromStdString(a.name), QString::fromStdString(b.name));
            return order == ProfileOrder::Name ? sign < 0 : sign > 0;
        }
        return order == ProfileOrder::Slowest ? a.ms > b.ms : order == ProfileOrder::Fastest && a.ms < b.ms;
    });

    if (profile.idle_ms > 0) {
        rows.push_back({ProfileRow::Kind::Idle, {}, "idle", profile.idle_ms});
    }
    if (profile.unattributed_ms > 0) {
        rows.push_back({ProfileRow::Kind::Unattributed, {}, "other", profile.unattributed_ms});
    }
    add_device_work(profile, false, rows);
    add_device_work(profile, true, rows);
    const double longest = rows.empty() ? 0 : std::ranges::max_element(rows, {}, &ProfileRow::ms)->ms;
    for (ProfileRow& row : rows) {
        row.share = row.outside_total ? 0 : profile.share(row.ms);
        row.bar = longest > 0 ? row.ms / longest : 0;
    }
    return rows;
}

ProfileOrder after_click_on_name(ProfileOrder order) {
    if (order == ProfileOrder::Name) {
        return ProfileOrder::NameReversed;
    }
    return order == ProfileOrder::NameReversed ? ProfileOrder::DataFlow : ProfileOrder::Name;
}

ProfileOrder after_click_on_time(ProfileOrder order) {
    if (order == ProfileOrder::Slowest) {
        return ProfileOrder::Fastest;
    }
    return order == ProfileOrder::Fastest ? ProfileOrder::DataFlow : ProfileOrder::Slowest;
}

} // namespace lw
