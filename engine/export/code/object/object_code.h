#pragma once

#include "engine/export/code/subject.h"

namespace lw {

/// Adds the static library, and the lines of CMake that make a target of it. If the target can have no such library,
/// it reports why and adds nothing.
void add_object_code(const Subject& subject, Package& package, const std::stop_token& stop);

} // namespace lw
