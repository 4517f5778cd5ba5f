#pragma once

#include "engine/runtime/device/vulkan_objects.h"

#include <optional>

namespace lw {

/// The best device that can draw.
class DrawingDevice {
public:
    DrawingDevice();

    const LogicalDevice& logical() const { return *device_; }
    VkDevice handle() const { return device_->handle(); }
    const std::string& name() const { return name_; }
    uint32_t largest_image() const { return largest_image_; }
    /// Records commands, runs them and waits for their end.
    void run(const std::function<void(VkCommandBuffer)>& record);

private:
    VulkanScope scope_;
    std::string name_;
    uint32_t largest_image_ = 0;
    std::optional<LogicalDevice> device_;
};

struct DeviceImage {
    DeviceImage(const DrawingDevice& device, VkExtent2D size, VkFormat format, VkImageUsageFlags usage);

    VulkanScope scope;
    VkImage handle{};
    VkImageView view{};
    VkExtent2D extent{};
};

inline constexpr VkImageSubresourceRange whole_image{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

} // namespace lw
