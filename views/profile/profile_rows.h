#pragma once

#include "engine/analysis/profile.h"
#include "views/verdict/profile_changes.h"

#include <optional>

namespace lw {

struct Counts;

enum class ProfileOrder : uint8_t { DataFlow, Name, NameReversed, Slowest, Fastest };

struct ProfileRow {
    enum class Kind : uint8_t {
        Stage,
        Inlined,
        Copies,
        Idle,
        Unattributed,
        Heading,
        Dispatch,
        CopyToDevice,
        CopyToHost
    };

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
    /// Of an inlined Func, with the stages that its time is a part of.
    FuncId func;
    std::vector<std::string> consumers;
    /// Points computed over points needed, or 0 if that is not known.
    double work = 0;
    std::optional<TimeChange> change;
};

/// The stages in this order, then the time of copies, idle and unattributed time where there is any. Under a heading
/// each follow the inlined Funcs, and the work of the device in the order of the program: what is part of the total,
/// and what is not.
std::vector<ProfileRow> profile_rows(const Profile& profile, ProfileOrder order);
/// Both go by name.
void add_work(const Counts& counts, std::vector<ProfileRow>& rows);
void add_changes(const ProfileChanges& changes, std::vector<ProfileRow>& rows);

/// What a click on a heading does: it sorts by that column, then the other way round, then as the data flows.
ProfileOrder after_click_on_name(ProfileOrder order);
ProfileOrder after_click_on_time(ProfileOrder order);

} // namespace lw
