#pragma once

#include "engine/live/array.h"

#include <map>

namespace lw::described {

/// The message of each line, with its values left out.
using Printed = std::vector<std::string>;

/// Runs an export on a Vulkan device, from nothing but its files: a host as someone would write it from the manual.
/// `arrays` has each input and output by name, and a scalar that is not given has its estimate or default. A failed
/// check throws its message, in which the values are left out.
Printed run(const std::string& description, const std::map<std::string, std::shared_ptr<Array>>& arrays,
            const std::map<std::string, double>& scalars = {});

} // namespace lw::described
