#include "views/profile/profile_rows.h"

#include "engine/analysis/cost/counts.h"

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
                   .stage = work.kind == Work::Dispatch ? work.stage : StageId(),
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

void sort_rows(ProfileOrder order, std::span<ProfileRow> rows) {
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
}

void add_inlined(const Profile& profile, ProfileOrder order, std::vector<ProfileRow>& rows) {
    if (profile.inlined.empty()) {
        return;
    }
    rows.push_back({.kind = ProfileRow::Kind::Heading, .name = "Inlined, and a part of the times above"});
    for (const Profile::Inlined& func : profile.inlined) {
        ProfileRow& row = rows.emplace_back(
            ProfileRow{.kind = ProfileRow::Kind::Inlined, .name = func.name, .ms = func.time.ms, .func = func.func});
        for (const Profile::Part& part : func.time.parts) {
            row.consumers.push_back(std::ranges::find(profile.stages, part.stage, &Profile::Stage::stage)->name);
        }
    }
    sort_rows(order, std::span(rows).last(profile.inlined.size()));
}

template <typename Record>
double recomputation_by_name(const std::vector<Record>& records, const std::string& name) {
    const auto found = std::ranges::find(records, name, &Record::name);
    return found != records.end() ? found->recomputation() : 0;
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

    sort_rows(order, rows);
    if (profile.copy_ms > 0) {
        rows.push_back({ProfileRow::Kind::Copies, {}, "copies", profile.copy_ms});
    }
    if (profile.idle_ms > 0) {
        rows.push_back({ProfileRow::Kind::Idle, {}, "idle", profile.idle_ms});
    }
    if (profile.unattributed_ms > 0) {
        rows.push_back({ProfileRow::Kind::Unattributed, {}, "other", profile.unattributed_ms});
    }
    add_inlined(profile, order, rows);
    add_device_work(profile, false, rows);
    add_device_work(profile, true, rows);
    const double longest = rows.empty() ? 0 : std::ranges::max_element(rows, {}, &ProfileRow::ms)->ms;
    for (ProfileRow& row : rows) {
        row.share = row.outside_total ? 0 : profile.share(row.ms);
        row.bar = longest > 0 ? row.ms / longest : 0;
    }
    return rows;
}

void add_work(const Counts& counts, std::vector<ProfileRow>& rows) {
    for (ProfileRow& row : rows) {
        row.work = row.kind == ProfileRow::Kind::Stage     ? recomputation_by_name(counts.stages, row.name)
                   : row.kind == ProfileRow::Kind::Inlined ? recomputation_by_name(counts.inlined, row.name)
                                                           : 0;
    }
}

void add_changes(const ProfileChanges& changes, std::vector<ProfileRow>& rows) {
    for (ProfileRow& row : rows) {
        if (row.kind == ProfileRow::Kind::Idle) {
            row.change = changes.idle;
        } else if (row.kind == ProfileRow::Kind::Stage && row.timed_with.empty() && changes.stages.contains(row.name)) {
            row.change = changes.stages.at(row.name);
        }
    }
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
