#include "engine/base/device_api.h"

#include <array>

namespace lw {

std::string_view to_string(DeviceApi api) {
    static constexpr std::array<std::string_view, 10> names{"no device", "the host",    "a GPU",  "CUDA",   "OpenCL",
                                                            "Metal",     "Direct3D 12", "Vulkan", "WebGPU", "HIP"};
    return names.at(static_cast<size_t>(api));
}

} // namespace lw
