#pragma once

#include "engine/runtime/device/instance.h"
#include "engine/runtime/device/kernel_code.h"
#include "engine/target/devices.h"

#include <span>

namespace lw {

/// What a device has of the features that kernels use, as the chain that turns them on.
struct FeatureChain {
    FeatureChain(VkPhysicalDevice device, uint32_t api_version);
    FeatureChain(const FeatureChain&) = delete;
    FeatureChain& operator=(const FeatureChain&) = delete;

    bool has(DeviceFeature feature) const;

    std::vector<const char*> extensions;
    VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    VkPhysicalDevice16BitStorageFeatures storage16{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES};
    VkPhysicalDevice8BitStorageFeatures storage8{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES};
    VkPhysicalDeviceShaderFloat16Int8Features int8{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES};
    VkPhysicalDeviceShaderAtomicInt64Features atomic64{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES};
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic_float{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
};

struct FeatureName {
    DeviceFeature feature;
    /// In DeviceInfo::features.
    std::string_view word;
    /// In a sentence.
    std::string_view phrase;
};

const FeatureName& name_of(DeviceFeature feature);

struct PhysicalDevice {
    VkPhysicalDevice handle{};
    DeviceInfo info;
    VkPhysicalDeviceProperties properties{};
    uint32_t queue_family = 0;
    /// Zero if the queue has no clock.
    uint32_t timestamp_bits = 0;
};

/// All that the drivers offer, with the default one marked. Throws VulkanError if there is none.
std::vector<PhysicalDevice> survey_devices(const VulkanInstance& instance);
/// The same as plain data, with any fault as its `problem`. It loads the drivers into this process.
DeviceList list_devices();

/// Marks the best usable GPU as the default, else a software device.
void mark_default(std::span<DeviceInfo> devices);
/// The place of the device that has this number, or this in its name, or else is the default if `choice` is empty.
/// Throws VulkanError, which lists the devices, unless that is exactly one and usable.
size_t pick_device(std::span<const DeviceInfo> devices, std::string_view choice);

} // namespace lw
