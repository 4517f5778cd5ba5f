#pragma once

#include "engine/backend/vulkan/named_kernels.h"
#include "engine/export/code/subject.h"

namespace lw {

/// The name of a kernel's files, without their extensions.
std::string file_stem(const Subject& subject, const NamedKernel& kernel);

/// The JSON from which a host can be written. A notice names the stages that are left to that host.
std::string describe_launches(const Subject& subject, std::span<const NamedKernel> kernels);

} // namespace lw
