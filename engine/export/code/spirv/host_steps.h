#pragma once

#include "engine/backend/vulkan/named_kernels.h"
#include "engine/export/code/spirv/json_values.h"

namespace lw {

struct HostSteps {
    Json steps;
    /// The stages that the host itself computes.
    std::vector<StageId> stages;
};

/// All that the host does in a run, in order.
HostSteps host_steps(const Pipeline& pipeline, StmtId program, std::span<const NamedKernel> kernels,
                     JsonValues& values);

} // namespace lw
