#pragma once

#include "engine/live/compare/explanation.h"

#include <optional>

namespace lw {

/// The stages in the order of `compared`, with its times, and with what `explanation` has to say of each.
/// That may be of earlier rounds, or absent. Idle time, which has no ids, is among them if its share changed: it is all
/// that a lost `parallel` shows in.
std::vector<Explanation::Stage> explained_stages(const ComparedResult& compared, const Explanation* explanation);

/// A row of the two profiles side by side.
struct ProfilePair {
    enum class Kind : uint8_t { Stage, Idle, Other, Total };

    Kind kind = Kind::Stage;
    std::string name;
    /// In the later version, if that computes it.
    FuncId func;
    /// Absent on the side that has no loops for it.
    std::optional<double> before_ms;
    std::optional<double> after_ms;
    std::optional<TimeChange> change;
};

/// The stages of both versions in data-flow order, then copies, idle and other time if there is some, and the total.
std::vector<ProfilePair> pair_profiles(const ComparedResult& compared);

} // namespace lw
