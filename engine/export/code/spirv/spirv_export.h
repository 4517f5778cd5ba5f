#pragma once

#include "engine/export/code/subject.h"

namespace lw {

/// Adds each kernel's GLSL and module, and the description that docs/export-spirv.md explains.
void add_spirv(const Subject& subject, Package& package);

} // namespace lw
