#include "engine/runtime/device/instance.h"

#include "engine/base/diagnostics.h"

#include <cstdlib>
#include <string_view>
#include <utility>

namespace lw {
namespace {

bool wants_validation() {
    const char* value = std::getenv("LOOPWRIGHT_VALIDATE");
    return value != nullptr && value[0] != '\0' && std::string_view(value) != "0";
}

} // namespace

VulkanInstance::VulkanInstance() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pApplicationName = "Loopwright",
                                        .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};

    const char* layer = "VK_LAYER_KHRONOS_validation";
    const char* extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    const VkValidationFeatureEnableEXT hazards = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT checks{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                         .enabledValidationFeatureCount = 1,
                                         .pEnabledValidationFeatures = &hazards};
    const bool validates = wants_validation();
    if (validates) {
        info.pNext = &checks;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &layer;
        info.enabledExtensionCount = std::size(extensions);
        info.ppEnabledExtensionNames = extensions;
    }

    const VkResult result = vkCreateInstance(&info, nullptr, &instance_);
    if (result == VK_ERROR_LAYER_NOT_PRESENT && validates) {
        throw InternalError("LOOPWRIGHT_VALIDATE is set, but Vulkan's validation layer is not installed");
    }
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) {
        throw VulkanError("no Vulkan driver is installed; without a GPU, Mesa's lavapipe serves (mesa-vulkan-drivers)");
    }
    check_vulkan(result, "start");
    scope_.defer([instance = instance_] { vkDestroyInstance(instance, nullptr); });
    if (validates) {
        listen();
    }
}

void VulkanInstance::listen() {
    const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance_, "vkCreateDebugUtilsMessengerEXT"));
    const auto destroy = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance_, "vkDestroyDebugUtilsMessengerEXT"));
    // General messages are the loader's, about drivers for hardware that is not there.
    const VkDebugUtilsMessengerCreateInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                  .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                                                                     VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                  .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                                                                 VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
                                                  .pfnUserCallback = take_report,
                                                  .pUserData = this};
    VkDebugUtilsMessengerEXT messenger{};
    check_vulkan(create(instance_, &info, nullptr, &messenger), "listen to the validation layer");
    scope_.defer([=, instance = instance_] { destroy(instance, messenger, nullptr); });
}

VkBool32 VulkanInstance::take_report(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                     VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                     const VkDebugUtilsMessengerCallbackDataEXT* report, void* self) {
    auto& instance = *static_cast<VulkanInstance*>(self);
    const std::scoped_lock lock(instance.mutex_);
    instance.reports_.emplace_back(report->pMessage);
    return VK_FALSE;
}

void VulkanInstance::check_reports() {
    const std::scoped_lock lock(mutex_);
    if (const std::vector<std::string> reports = std::exchange(reports_, {}); !reports.empty()) {
        throw InternalError(
            fmt::format("Vulkan's validation layer reports, as 1 of {}: {}", reports.size(), reports[0]));
    }
}

} // namespace lw
