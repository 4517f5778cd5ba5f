#pragma once

#include "engine/live/program.h"
#include "engine/live/session.h"

namespace lw {

/// Dumps the kernels of a lowered program, and loads edited ones into its recipe, as far as the options ask. The files
/// that are loaded join its sources, and what there is to say its diagnostics. Gives false after an error in a file.
/// Throws DataError for a folder, and Cancelled.
bool exchange_kernels(const SessionOptions& options, Program& program, Recipe& recipe, const std::stop_token& stop);

} // namespace lw
