#pragma once

#include "engine/base/listing.h"

namespace lw {

class Ir;
struct Profile;
struct Samples;

/// For each line of a listing, the share of the run that it takes itself, from 0 to 1.
using Heat = std::vector<double>;

/// For the lowered code of `program`, or that of an earlier pass. A statement's time is shared among the lines that
/// name its parts, and one that is not listed gives its time to the nearest that is.
Heat heat_of_statements(const Listing& listing, const Ir& ir, StmtId program, const Profile& profile,
                        const Samples& samples);
/// For LLVM or assembly. Where several lines of LLVM do one operation, the last has its time.
Heat heat_of_instructions(const Listing& listing, const Samples& samples);

/// The heads of the loops of lowered code that take any time, hottest first. A loop's time is that of its own lines,
/// without the loops inside it.
std::vector<int> hot_loops(const Listing& listing, const Heat& heat);

} // namespace lw
