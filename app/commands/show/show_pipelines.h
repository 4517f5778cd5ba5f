#pragma once

#include "app/commands/commands.h"

namespace lw {

/// Lists what `--pipeline` and `--generator` can choose. Gives the exit status.
int show_pipelines(const Invocation& invocation);

} // namespace lw
