#pragma once

#include "engine/export/code/subject.h"

namespace lw {

/// Adds `NAME.h`, for every format with host code.
void add_header(const Subject& subject, Package& package);

/// Of the function, as C: `float gain, struct halide_buffer_t *input`.
std::string parameter_list(std::span<const Parameter> parameters);

} // namespace lw
