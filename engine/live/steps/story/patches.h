#pragma once

#include "engine/live/steps/story/played.h"

namespace lw::walk {

/// The box of what one production stores.
struct Patch {
    /// The turn of the compute level and those round it, outermost first.
    std::vector<TurnId> turns;
    std::vector<int32_t> low;
    std::vector<int32_t> high;
};

/// In the order of time. At the root there is one, with no turns.
std::vector<Patch> patches_of(const Played& played, FuncId func);

/// "8 × 3 points".
std::string size_of(const Patch& patch);
/// "yo = 1, xo = 0".
std::string turns_text(const Played& played, const Patch& patch);
/// `blur_x(0 … 7, y … y + 2)`. Nothing unless the same sums of multiples of the loops' values give all the patches.
std::optional<std::string> region_text(const Played& played, FuncId func, std::span<const Patch> patches);

} // namespace lw::walk
