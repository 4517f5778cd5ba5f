#pragma once

#include "app/commands/commands.h"

namespace lw {

/// Gives nothing if it has answered `--help` or `--version`. Throws UsageError.
std::optional<Invocation> parse_command_line(int argc, char** argv);

} // namespace lw
