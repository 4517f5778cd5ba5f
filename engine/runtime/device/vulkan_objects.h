#pragma once

// What all users of Vulkan need: the kernels' runtime and the window's canvas.

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace lw {

/// There is no usable driver, or it refused something.
struct VulkanError : std::runtime_error {
    explicit VulkanError(const std::string& message, VkResult code = VK_ERROR_UNKNOWN)
        : std::runtime_error(message), result(code) {}

    bool is_out_of_memory() const {
        return result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY ||
               result == VK_ERROR_TOO_MANY_OBJECTS;
    }

    VkResult result;
};

void check_vulkan(VkResult result, const char* action);

/// Calls one of Vulkan's functions that end in a count and an array, first for the count.
template <typename Element, typename Function, typename... Leading>
std::vector<Element> vulkan_list(Function function, Leading... leading) {
    uint32_t count = 0;
    function(leading..., &count, nullptr);
    std::vector<Element> list(count);
    if (count > 0) {
        function(leading..., &count, list.data());
        list.resize(count);
    }
    return list;
}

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

/// A logical device with one queue and one command buffer.
class LogicalDevice {
public:
    /// `wishes` has the features and extensions, and no queues.
    LogicalDevice(VkPhysicalDevice physical, uint32_t queue_family, VkDeviceCreateInfo wishes = {});

    VkDevice handle() const { return device_; }
    /// Takes memory with the `wished` properties too if there is any.
    VkDeviceMemory allocate(VulkanScope& owner, const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                            VkMemoryPropertyFlags wished) const;
    /// Starts to record, and drops what was recorded and not submitted.
    VkCommandBuffer begin_commands();
    /// Runs what was recorded, and waits for its end.
    void finish_commands();

private:
    VulkanScope scope_;
    VkPhysicalDeviceMemoryProperties memory_{};
    VkDevice device_{};
    VkQueue queue_{};
    VkCommandBuffer commands_{};
};

struct VulkanBuffer {
    enum class Kind : uint8_t {
        /// In the device's own memory, which the CPU may be unable to reach.
        Local,
        /// The CPU reads and writes it in place.
        Mapped,
    };

    VulkanBuffer(const LogicalDevice& device, size_t bytes, VkBufferUsageFlags usage, Kind kind = Kind::Mapped);

    VulkanScope scope;
    VkBuffer handle{};
    /// Null unless it is mapped.
    std::byte* data = nullptr;
    size_t size = 0;
};

} // namespace lw
