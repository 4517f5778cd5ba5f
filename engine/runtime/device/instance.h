#pragma once

#include "engine/runtime/device/vulkan_objects.h"

#include <mutex>

namespace lw {

/// The way to the drivers. With `LOOPWRIGHT_VALIDATE=1` in the environment, Khronos's validation layer watches every
/// call, synchronisation included.
class VulkanInstance {
public:
    /// Throws VulkanError, or InternalError if the layer is asked for and missing.
    VulkanInstance();

    VkInstance handle() const { return instance_; }
    /// Throws InternalError with what the layer has reported since the last call, if anything.
    void check_reports();

private:
    static VkBool32 take_report(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT type,
                                const VkDebugUtilsMessengerCallbackDataEXT* report, void* self);
    void listen();

    std::mutex mutex_;
    std::vector<std::string> reports_;
    VkInstance instance_{};
    VulkanScope scope_;
};

} // namespace lw
