#pragma once

#include "engine/live/disturbance.h"

#include <fmt/format.h>

#include <array>

namespace lw {

/// The value of the JSON field `disturbance`.
inline const char* disturbance_word(Disturbance disturbance) {
    constexpr std::array words{"none", "own_work", "cpu_limit", "other_programs"};
    return words.at(static_cast<size_t>(disturbance));
}

/// The line under a time, if it needs one.
inline std::string disturbance_line(Disturbance disturbance) {
    return disturbance == Disturbance::None ? "" : fmt::format("These times are rough: {}.\n", cause_of(disturbance));
}

} // namespace lw
