#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace lw {

/// There is no usable driver, or it refused something.
struct VulkanError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

void check_vulkan(VkResult result, const char* action);

/// Owns Vulkan objects, and destroys them in the reverse order of their making.
class VulkanScope {
public:
    VulkanScope() = default;
    VulkanScope(const VulkanScope&) = delete;
    VulkanScope& operator=(const VulkanScope&) = delete;
    ~VulkanScope();

    void defer(std::function<void()> destroy) { destroyers_.push_back(std::move(destroy)); }

    template <typename Info, typename Handle>
    Handle make(VkDevice device, VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
        Handle handle{};
        check_vulkan(create(device, &info, nullptr, &handle), "create an object");
        defer([=] { destroy(device, handle, nullptr); });
        return handle;
    }

private:
    std::vector<std::function<void()>> destroyers_;
};

/// The best device that can draw, with one queue and one command buffer.
class DrawingDevice {
public:
    DrawingDevice();

    VkDevice handle() const { return device_; }
    const std::string& name() const { return name_; }
    uint32_t largest_image() const { return largest_image_; }
    /// Takes memory with the `wished` properties too if there is any.
    VkDeviceMemory allocate(VulkanScope& owner, const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                            VkMemoryPropertyFlags wished) const;
    /// Records commands, runs them and waits for their end.
    void run(const std::function<void(VkCommandBuffer)>& record);

private:
    VulkanScope scope_;
    std::string name_;
    uint32_t largest_image_ = 0;
    VkPhysicalDeviceMemoryProperties memory_{};
    VkDevice device_{};
    VkQueue queue_{};
    VkCommandBuffer commands_{};
};

/// A buffer that the CPU reads and writes in place.
struct MappedBuffer {
    MappedBuffer(const DrawingDevice& device, size_t bytes, VkBufferUsageFlags usage);

    VulkanScope scope;
    VkBuffer handle{};
    std::byte* data = nullptr;
    size_t size = 0;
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
