#pragma once

#include "engine/live/request.h"

namespace lw {

/// Opens the window on `request.path`, whose text it reads itself, or with an empty path on an example.
/// Returns the exit status once the window is closed.
int run_ide(int argc, char** argv, const Request& request);

} // namespace lw
