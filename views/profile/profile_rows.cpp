#include "views/profile/profile_rows.h"

#include <QCollator>

#include <algorithm>

namespace lw {

std::vector<ProfileRow> profile_rows(const Profile& profile, ProfileOrder order) {
    std::vector<ProfileRow> rows;
    rows.reserve(profile.stages.size() + 2);
    for (const Profile::Stage& stage : profile.stages) {
        rows.push_back({ProfileRow::Kind::Stage, stage.stage, stage.name, stage.ms});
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
    const double longest = rows.empty() ? 0 : std::ranges::max_element(rows, {}, &ProfileRow::ms)->ms;
    for (ProfileRow& row : rows) {
        row.share = profile.share(row.ms);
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
