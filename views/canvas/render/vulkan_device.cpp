#include "views/canvas/render/vulkan_device.h"

#include <fmt/core.h>

#include <optional>

namespace lw {
namespace {

struct DeviceChoice {
    VkPhysicalDevice device{};
    VkPhysicalDeviceProperties properties{};
    uint32_t queue_family = 0;
};

/// An integrated GPU reads back fastest, and leaves a discrete one free for what is being timed.
int preference(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return 2;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return 0;
    default:
        return 1;
    }
}

std::optional<uint32_t> graphics_family(VkPhysicalDevice device) {
    uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
    for (uint32_t index = 0; index < count; ++index) {
        if (families[index].queueFlags & VK_QUEUE_GRAPHICS_BIT) {
            return index;
        }
    }
    return std::nullopt;
}

DeviceChoice choose_device(VkInstance instance) {
    uint32_t count = 0;
    check_vulkan(vkEnumeratePhysicalDevices(instance, &count, nullptr), "list its devices");
    std::vector<VkPhysicalDevice> devices(count);
    check_vulkan(vkEnumeratePhysicalDevices(instance, &count, devices.data()), "list its devices");
    DeviceChoice best;
    for (VkPhysicalDevice device : devices) {
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(device, &properties);
        const std::optional<uint32_t> family = graphics_family(device);
        if (family && (!best.device || preference(properties.deviceType) > preference(best.properties.deviceType))) {
            best = {device, properties, *family};
        }
    }
    if (!best.device) {
        throw VulkanError("no Vulkan device can draw");
    }
    return best;
}

} // namespace

void check_vulkan(VkResult result, const char* action) {
    if (result != VK_SUCCESS) {
        throw VulkanError(fmt::format("Vulkan could not {} (error {})", action, static_cast<int>(result)));
    }
}

VulkanScope::~VulkanScope() {
    for (; !destroyers_.empty(); destroyers_.pop_back()) {
        destroyers_.back()();
    }
}

DrawingDevice::DrawingDevice() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pApplicationName = "Loopwright",
                                        .apiVersion = VK_API_VERSION_1_0};
    const VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                             .pApplicationInfo = &application};
    VkInstance instance{};
    check_vulkan(vkCreateInstance(&instance_info, nullptr, &instance), "find a driver");
    scope_.defer([=] { vkDestroyInstance(instance, nullptr); });

    const DeviceChoice choice = choose_device(instance);
    name_ = choice.properties.deviceName;
    largest_image_ = choice.properties.limits.maxImageDimension2D;
    vkGetPhysicalDeviceMemoryProperties(choice.device, &memory_);

    const float priority = 1;
    const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                             .queueFamilyIndex = choice.queue_family,
                                             .queueCount = 1,
                                             .pQueuePriorities = &priority};
    const VkDeviceCreateInfo device_info{
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue_info};
    check_vulkan(vkCreateDevice(choice.device, &device_info, nullptr, &device_), "open its device");
    scope_.defer([device = device_] { vkDestroyDevice(device, nullptr); });
    vkGetDeviceQueue(device_, choice.queue_family, 0, &queue_);

    VkCommandPool pool = scope_.make(device_, vkCreateCommandPool, vkDestroyCommandPool,
                                     {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                      .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                      .queueFamilyIndex = choice.queue_family});
    const VkCommandBufferAllocateInfo commands_info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                    .commandPool = pool,
                                                    .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                                    .commandBufferCount = 1};
    check_vulkan(vkAllocateCommandBuffers(device_, &commands_info, &commands_), "make a command buffer");
}

VkDeviceMemory DrawingDevice::allocate(VulkanScope& owner, const VkMemoryRequirements& needs,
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

void DrawingDevice::run(const std::function<void(VkCommandBuffer)>& record) {
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check_vulkan(vkBeginCommandBuffer(commands_, &begin), "record commands");
    record(commands_);
    check_vulkan(vkEndCommandBuffer(commands_), "record commands");
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
    check_vulkan(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE), "submit commands");
    check_vulkan(vkQueueWaitIdle(queue_), "finish its commands");
}

MappedBuffer::MappedBuffer(const DrawingDevice& device, size_t bytes, VkBufferUsageFlags usage) : size(bytes) {
    handle = scope.make(device.handle(), vkCreateBuffer, vkDestroyBuffer,
                        {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = usage});
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device.handle(), handle, &needs);
    VkDeviceMemory memory =
        device.allocate(scope, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                        VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    check_vulkan(vkBindBufferMemory(device.handle(), handle, memory, 0), "bind a buffer");
    void* mapped = nullptr;
    check_vulkan(vkMapMemory(device.handle(), memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map a buffer");
    data = static_cast<std::byte*>(mapped);
}

DeviceImage::DeviceImage(const DrawingDevice& device, VkExtent2D size, VkFormat format, VkImageUsageFlags usage)
    : extent(size) {
    if (size.width > device.largest_image() || size.height > device.largest_image()) {
        throw VulkanError(fmt::format("{} × {} pixels are too many for the Vulkan device", size.width, size.height));
    }
    handle = scope.make(device.handle(), vkCreateImage, vkDestroyImage,
                        {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .imageType = VK_IMAGE_TYPE_2D,
                         .format = format,
                         .extent = {size.width, size.height, 1},
                         .mipLevels = 1,
                         .arrayLayers = 1,
                         .samples = VK_SAMPLE_COUNT_1_BIT,
                         .usage = usage});
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device.handle(), handle, &needs);
    VkDeviceMemory memory = device.allocate(scope, needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check_vulkan(vkBindImageMemory(device.handle(), handle, memory, 0), "bind an image");
    view = scope.make(device.handle(), vkCreateImageView, vkDestroyImageView,
                      {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                       .image = handle,
                       .viewType = VK_IMAGE_VIEW_TYPE_2D,
                       .format = format,
                       .subresourceRange = whole_image});
}

} // namespace lw
