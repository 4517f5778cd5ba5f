#pragma once

#include "engine/live/compare/change.h"

#include <map>
#include <optional>

namespace lw {

/// How the times differ from the baseline's. It is empty while the two are still being run.
struct ProfileChanges {
    /// By name.
    std::map<std::string, TimeChange> stages;
    std::optional<TimeChange> idle;
    std::optional<TimeChange> total;
};

} // namespace lw
