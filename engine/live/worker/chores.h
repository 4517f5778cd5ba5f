#pragma once

// What the worker does alike for a revision and for a version that takes a turn.

#include "engine/live/worker/protocol.h"

namespace lw {

/// In a run this long, cold caches and fresh pages count for nothing.
constexpr double needs_no_warm_up_ms = 1000;

/// Runs only the front end, and reads no file. Throws Cancelled.
std::shared_ptr<Program> read_recipe(const Recipe& recipe, const std::stop_token& stop);
/// Reads no file. Null if the text is at fault, which the session finds for itself. Throws Cancelled.
std::shared_ptr<Program> lower_recipe(const Recipe& recipe, const std::stop_token& stop);

/// The session's IR has only the first `count` expressions, and lacks what compiling has added to the worker's.
void keep_to_shared_expressions(Samples& samples, int32_t count);

/// For a handler of std::exception. `program` is the one that was at work, if any.
FailedReply describe_current_exception(const Program* program);

} // namespace lw
