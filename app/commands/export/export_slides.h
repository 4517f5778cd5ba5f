#pragma once

#include "app/commands/commands.h"

namespace lw {

// Each gives the paths of what it wrote, or throws as a command does. The folder exists.
std::vector<std::string> export_gif(const Invocation& invocation);
std::vector<std::string> export_svg(const Invocation& invocation);

} // namespace lw
