#pragma once

#include "engine/analysis/profile.h"

namespace lw {

enum class ProfileOrder : uint8_t { DataFlow, Name, NameReversed, Slowest, Fastest };

struct ProfileRow {
    enum class Kind : uint8_t { Stage, Idle, Unattributed, Heading, Dispatch, CopyToDevice, CopyToHost };

    Kind kind = Kind::Stage;
    StageId stage;
    std::string name;
    double ms = 0;
    double share = 0;
    /// From 0 to 1, against the longest.
    double bar = 0;
    /// Words after the name, such as "to device" or "×3".
    std::string note;
    /// Of a copy.
    int64_t bytes = 0;
    bool outside_total = false;
    /// Of a stage that has no time of its own: the one whose kernel it runs in.
    std::string timed_with;
};

/// The stages in this order, then idle and unattributed time where there is any. Under a heading each, the work of
/// the device follows in the order of the program: what is part of the total, and what is not.
std::vector<ProfileRow> profile_rows(const Profile& profile, ProfileOrder order);

/// What a click on a heading does: it sorts by that column, then the other way round, then as the data flows.
ProfileOrder after_click_on_name(ProfileOrder order);
ProfileOrder after_click_on_time(ProfileOrder order);

} // namespace lw
