#pragma once

#include <cstdint>
#include <string_view>

namespace lw {

/// As Halide's `DeviceAPI`. DefaultGpu stands for the API that the target chooses.
enum class DeviceApi : uint8_t { None, Host, DefaultGpu, Cuda, OpenCl, Metal, D3D12, Vulkan, WebGpu, Hip };

/// For people: `Vulkan`, `CUDA`.
std::string_view to_string(DeviceApi api);

} // namespace lw
