#include "engine/live/find_devices.h"

namespace lw {

DeviceList find_devices(const SessionOptions& /*options*/, const std::stop_token& /*stop*/) {
    return {.problem = "this build has no Vulkan runtime"};
}

} // namespace lw
