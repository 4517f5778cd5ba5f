#pragma once

#include "engine/live/program.h"
#include "engine/live/worker/protocol.h"
#include "engine/runtime/executable.h"

namespace lw {

/// Runs the compiled code at small sizes that its schedule permits, and holds the outputs against the reference
/// evaluator's. `now_and_then` is called every few milliseconds, and may throw Cancelled.
std::vector<SizeCheck> verify_schedule(Program& program, Executable& code, const VerifyTask& task,
                                       const std::stop_token& stop, const std::function<void()>& now_and_then);

} // namespace lw
