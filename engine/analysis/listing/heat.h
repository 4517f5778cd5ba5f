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
/// For LLVM or assembly.
Heat heat_of_instructions(const Listing& listing, const Samples& samples);

/// The head of the loop whose own lines take the most time, not counting the loops inside it. Without any heat, -1.
int hottest_loop(const Listing& listing, const Heat& heat);

} // namespace lw
