#pragma once

#include "engine/live/session.h"

namespace lw {

/// How the window reads data files, and fills an input that has none.
SessionOptions ide_session_options();

/// Opens the window on `request.path`, whose text it reads itself, on the lessons in a folder, or with an empty
/// path on an example. Returns the exit status once the window is closed.
int run_ide(int argc, char** argv, const Request& request);

} // namespace lw
