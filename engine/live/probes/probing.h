#pragma once

// The worker's side of a probe.

#include "engine/live/worker/protocol.h"

namespace lw {

class Compiler;
class Executable;

/// What was last compiled, and the means to compile more.
struct Probed {
    const Recipe& recipe;
    const Program& program;
    Executable& executable;
    Compiler& compiler;
    std::stop_token stop;
};

/// Throws only Cancelled. Any other fault becomes the reply's problem.
ProbedReply run_probe(const ProbeTask& task, const Probed& probed);

} // namespace lw
