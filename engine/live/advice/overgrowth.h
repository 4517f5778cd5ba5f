#pragma once

// Along a chain of inlined stencils the code multiplies, until it is too large to lower, compile or weigh. The cause is
// read from the algorithm, so that it can be named and mended when nothing else can be said.

#include "engine/live/advice/advise.h"
#include "engine/live/program.h"

namespace lw {

/// Nothing unless the lowered code is very large for that reason. Throws Cancelled.
std::optional<Advice> advice_on_overgrowth(const LoweredResult& lowered, const AdviceOptions& options);

/// If that is why a program met a limit, puts the cause and a fix that lowers in place of the error's notes.
/// The request is the one that gave the program and the recipe.
void explain_overgrowth(Diagnostic& error, const Program& program, Request request, const Recipe& recipe,
                        const std::stop_token& stop);

} // namespace lw
