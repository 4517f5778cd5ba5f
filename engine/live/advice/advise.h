#pragma once

#include "engine/analysis/advice/advice.h"
#include "engine/live/results.h"

#include <stop_token>

namespace lw {

struct AdviceOptions {
    /// How many threads run parallel loops. With 0, as many as would on this machine.
    int threads = 0;
    /// Throws Cancelled.
    std::stop_token stop;
};

/// The advice on one revision, with the most time at stake first. It lowers each fix that it considers, so it takes
/// some tens of lowerings and is no job for the window's thread. Any thread may call it.
std::vector<Advice> advise(const LoweredResult& lowered, const AdviceOptions& options = {});
/// The same, weighed by the profile, and with what only the machine code shows.
std::vector<Advice> advise(const MeasuredResult& measured, const AdviceOptions& options = {});

} // namespace lw
