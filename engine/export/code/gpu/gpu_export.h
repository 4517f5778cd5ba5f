#pragma once

#include "engine/export/code/subject.h"

namespace lw {

/// As `lower_program`. For `cuda`, `hip` and `opencl` it leaves the target's default group size to the launches.
bool lower_for_export(Program& program, CodeFormat format, const std::stop_token& stop);

/// The library of `cuda`, `hip` or `opencl`: the kernels, and C that launches them. Warns if there is no kernel.
void add_gpu_library(const Subject& subject, Package& package);

} // namespace lw
