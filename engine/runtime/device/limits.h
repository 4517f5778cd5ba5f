#pragma once

// What a kernel asks of a device, held against what that has. Each check throws a RunError at the statement whose
// origin is the directive to blame.

#include "engine/ir/kernel.h"
#include "engine/runtime/device/kernel_code.h"
#include "engine/target/devices.h"

namespace lw {

/// The sizes of one launch, in the order of its KernelParts.
struct LaunchShape {
    std::array<int64_t, 3> blocks{1, 1, 1};
    std::array<int64_t, 3> threads{1, 1, 1};
    std::vector<int64_t> shared_bytes;

    bool is_empty() const;
};

void check_launch(const Ir& ir, const KernelParts& parts, const LaunchShape& shape, const DeviceInfo& device);
/// What is the same in every launch: features, bindings and arguments.
void check_kernel(const KernelParts& parts, const KernelCode& code, const DeviceInfo& device,
                  int64_t most_argument_bytes);
void check_buffer_size(const BufferInfo& buffer, int64_t bytes, StmtId blamed, const DeviceInfo& device);

/// "32,768"
std::string grouped_digits(int64_t number);

} // namespace lw
