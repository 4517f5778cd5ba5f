#pragma once

#include "engine/lower/machine/program.h"

namespace lw::machine {

/// Whether whole vectors and shuffles are quicker than a load for each lane.
bool is_worth_shuffling(int64_t stride, int lanes);

/// A Load of stride n that can take every nth element of a dense load, from the one at `phase` on.
struct Window {
    /// The first Load to use that dense one.
    Value leader = 0;
    int phase = 0;
};

/// Alone, a strided Load must stop at its last lane. Those that fill each other's gaps, as the channels of a pixel or
/// the taps of a downsampling do, can share what they load.
std::unordered_map<Value, Window> shared_windows(const Unit& unit);

} // namespace lw::machine
