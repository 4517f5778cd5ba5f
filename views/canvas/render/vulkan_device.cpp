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
    const auto families = vulkan_list<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
    for (uint32_t index = 0; index < families.size(); ++index) {
        if (families[index].queueFlags & VK_QUEUE_GRAPHICS_BIT) {
            return index;
        }
    }
    return std::nullopt;
}

DeviceChoice choose_device(VkInstance instance) {
    DeviceChoice best;
    for (VkPhysicalDevice device : vulkan_list<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance)) {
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
    device_.emplace(choice.device, choice.queue_family);
}

void DrawingDevice::run(const std::function<void(VkCommandBuffer)>& record) {
    record(device_->begin_commands());
    device_->finish_commands();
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
    VkDeviceMemory memory = device.logical().allocate(scope, needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check_vulkan(vkBindImageMemory(device.handle(), handle, memory, 0), "bind an image");
    view = scope.make(device.handle(), vkCreateImageView, vkDestroyImageView,
                      {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                       .image = handle,
                       .viewType = VK_IMAGE_VIEW_TYPE_2D,
                       .format = format,
                       .subresourceRange = whole_image});
}

} // namespace lw
