#include "engine/runtime/device/vulkan_objects.h"

#include <fmt/core.h>

namespace lw {
namespace {

std::string reason_for(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return "there is not enough memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return "the device has not enough memory";
    case VK_ERROR_DEVICE_LOST:
        return "the device was lost";
    default:
        return fmt::format("error {}", static_cast<int>(result));
    }
}

} // namespace

void check_vulkan(VkResult result, const char* action) {
    if (result != VK_SUCCESS) {
        throw VulkanError(fmt::format("Vulkan could not {} ({})", action, reason_for(result)), result);
    }
}

VulkanScope::~VulkanScope() {
    for (; !destroyers_.empty(); destroyers_.pop_back()) {
        destroyers_.back()();
    }
}

LogicalDevice::LogicalDevice(VkPhysicalDevice physical, uint32_t queue_family, VkDeviceCreateInfo wishes) {
    vkGetPhysicalDeviceMemoryProperties(physical, &memory_);
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                             .queueFamilyIndex = queue_family,
                                             .queueCount = 1,
                                             .pQueuePriorities = &priority};
    wishes.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO;
    wishes.queueCreateInfoCount = 1;
    wishes.pQueueCreateInfos = &queue_info;
    check_vulkan(vkCreateDevice(physical, &wishes, nullptr, &device_), "open its device");
    scope_.defer([device = device_] { vkDestroyDevice(device, nullptr); });
    vkGetDeviceQueue(device_, queue_family, 0, &queue_);

    VkCommandPool pool = scope_.make(device_, vkCreateCommandPool, vkDestroyCommandPool,
                                     {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                      .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                      .queueFamilyIndex = queue_family});
    const VkCommandBufferAllocateInfo commands_info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                    .commandPool = pool,
                                                    .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                                    .commandBufferCount = 1};
    check_vulkan(vkAllocateCommandBuffers(device_, &commands_info, &commands_), "make a command buffer");
}

VkDeviceMemory LogicalDevice::allocate(VulkanScope& owner, const VkMemoryRequirements& needs,
                                       VkMemoryPropertyFlags required, VkMemoryPropertyFlags wished) const {
    for (const VkMemoryPropertyFlags flags : {required | wished, required}) {
        for (uint32_t type = 0; type < memory_.memoryTypeCount; ++type) {
            if ((needs.memoryTypeBits >> type & 1) && (memory_.memoryTypes[type].propertyFlags & flags) == flags) {
                return owner.make(device_, vkAllocateMemory, vkFreeMemory,
                                  {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                   .allocationSize = needs.size,
                                   .memoryTypeIndex = type});
            }
        }
    }
    throw VulkanError("the Vulkan device has no suitable memory");
}

VkCommandBuffer LogicalDevice::begin_commands() {
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check_vulkan(vkResetCommandBuffer(commands_, 0), "record commands");
    check_vulkan(vkBeginCommandBuffer(commands_, &begin), "record commands");
    return commands_;
}

void LogicalDevice::finish_commands() {
    check_vulkan(vkEndCommandBuffer(commands_), "record commands");
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
    check_vulkan(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE), "submit commands");
    check_vulkan(vkQueueWaitIdle(queue_), "finish its commands");
}

VulkanBuffer::VulkanBuffer(const LogicalDevice& device, size_t bytes, VkBufferUsageFlags usage, Kind kind)
    : size(bytes) {
    handle = scope.make(device.handle(), vkCreateBuffer, vkDestroyBuffer,
                        {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = usage});
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device.handle(), handle, &needs);
    constexpr VkMemoryPropertyFlags mappable =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkDeviceMemory memory = kind == Kind::Local
                                ? device.allocate(scope, needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)
                                : device.allocate(scope, needs, mappable, VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    check_vulkan(vkBindBufferMemory(device.handle(), handle, memory, 0), "bind a buffer");
    if (kind == Kind::Mapped) {
        void* mapped = nullptr;
        check_vulkan(vkMapMemory(device.handle(), memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map a buffer");
        data = static_cast<std::byte*>(mapped);
    }
}

} // namespace lw
