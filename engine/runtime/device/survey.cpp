#include "engine/runtime/device/survey.h"

#include "engine/base/diagnostics.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <climits>
#include <utility>

namespace lw {
namespace {

constexpr FeatureName device_feature_names[] = {
    {DeviceFeature::Int8, "int8", "8-bit integers"},
    {DeviceFeature::Int16, "int16", "16-bit integers"},
    {DeviceFeature::Int64, "int64", "64-bit integers"},
    {DeviceFeature::Float64, "float64", "64-bit floats"},
    {DeviceFeature::Storage8, "storage8", "buffers of 8-bit elements"},
    {DeviceFeature::Storage16, "storage16", "buffers of 16-bit elements"},
    {DeviceFeature::Int64Atomics, "int64-atomics", "64-bit atomics"},
    {DeviceFeature::SharedInt64Atomics, "shared-int64-atomics", "64-bit atomics in shared memory"},
    {DeviceFeature::FloatAtomicAdd, "float-atomics", "atomic sums of floats"},
    {DeviceFeature::SharedFloatAtomicAdd, "shared-float-atomics", "atomic sums of floats in shared memory"},
};

/// By VkPhysicalDeviceType.
constexpr std::string_view device_types[] = {"other", "integrated", "discrete", "virtual", "software"};
constexpr std::string_view types_by_preference[] = {"discrete", "integrated", "virtual", "other", "software"};

int as_int_limit(uint32_t limit) {
    return static_cast<int>(std::min<uint32_t>(limit, INT_MAX));
}

DeviceInfo::Limits limits_of(const VkPhysicalDeviceLimits& limits) {
    DeviceInfo::Limits ours{.threads_per_block = as_int_limit(limits.maxComputeWorkGroupInvocations),
                            .shared_bytes = limits.maxComputeSharedMemorySize,
                            .buffer_bytes = limits.maxStorageBufferRange,
                            .push_constant_bytes = as_int_limit(limits.maxPushConstantsSize)};
    for (size_t axis = 0; axis < 3; ++axis) {
        ours.block_size.at(axis) = as_int_limit(limits.maxComputeWorkGroupSize[axis]);
        ours.block_count.at(axis) = limits.maxComputeWorkGroupCount[axis];
    }
    // The status block takes one storage buffer, and the arguments one more resource.
    ours.buffers_per_kernel =
        as_int_limit(std::min({limits.maxPerStageDescriptorStorageBuffers - 1,
                               limits.maxDescriptorSetStorageBuffers - 1, limits.maxPerStageResources - 2}));
    return ours;
}

void find_compute_queue(PhysicalDevice& device) {
    const auto families = vulkan_list<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device.handle);
    const auto family =
        std::ranges::find_if(families, [](const auto& each) { return (each.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0; });
    if (family == families.end()) {
        device.info.unusable = "it has no queue that computes";
        return;
    }
    device.queue_family = static_cast<uint32_t>(family - families.begin());
    device.timestamp_bits = family->timestampValidBits;
}

/// Needs Vulkan 1.1.
void add_details(PhysicalDevice& device) {
    const uint32_t version = device.properties.apiVersion;
    VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceMaintenance3Properties memory{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES,
                                                  version >= VK_API_VERSION_1_2 ? &driver : nullptr};
    VkPhysicalDeviceSubgroupProperties subgroups{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, &memory};
    VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups};
    vkGetPhysicalDeviceProperties2(device.handle, &all);

    DeviceInfo& info = device.info;
    info.driver = driver.driverName[0] != '\0' ? fmt::format("{}, {}", +driver.driverName, +driver.driverInfo) : "";
    info.limits.subgroup_size = as_int_limit(subgroups.subgroupSize);
    info.limits.buffer_bytes = std::min<uint64_t>(info.limits.buffer_bytes, memory.maxMemoryAllocationSize);
    const FeatureChain features(device.handle, version);
    for (const FeatureName& name : device_feature_names) {
        if (features.has(name.feature)) {
            info.features.emplace_back(name.word);
        }
    }
    if (device.timestamp_bits > 0) {
        info.features.emplace_back("timestamps");
    }
}

PhysicalDevice describe_device(VkPhysicalDevice handle, int number) {
    PhysicalDevice device{handle};
    vkGetPhysicalDeviceProperties(handle, &device.properties);
    const VkPhysicalDeviceProperties& properties = device.properties;
    const uint32_t version = properties.apiVersion;
    const auto type = static_cast<size_t>(properties.deviceType);
    device.info = {.number = number,
                   .name = properties.deviceName,
                   .type = std::string(device_types[type < std::size(device_types) ? type : 0]),
                   .api_version = fmt::format("{}.{}.{}", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                                              VK_API_VERSION_PATCH(version)),
                   .limits = limits_of(properties.limits)};
    find_compute_queue(device);
    if (version < VK_API_VERSION_1_1) {
        device.info.unusable = "its driver has only Vulkan 1.0, and kernels need 1.1";
    } else {
        add_details(device);
    }
    return device;
}

std::string in_lower_case(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return lower;
}

/// Mesa's software driver is known as lavapipe, but calls its device llvmpipe.
std::string names_of(const DeviceInfo& device) {
    return in_lower_case(device.name) + (device.name.starts_with("llvmpipe") ? " lavapipe" : "");
}

std::string roll_call(std::span<const DeviceInfo> devices) {
    std::vector<std::string> entries;
    entries.reserve(devices.size());
    for (const DeviceInfo& device : devices) {
        entries.push_back(fmt::format("{} '{}'", device.number, device.name));
    }
    return fmt::format("{} {}", devices.size() == 1 ? "the only device is" : "the devices are",
                       fmt::join(entries, ", "));
}

std::string device_suggestion(std::span<const DeviceInfo> devices, const std::string& choice) {
    std::vector<std::string> words;
    for (const DeviceInfo& device : devices) {
        words.push_back(in_lower_case(device.name));
        words.emplace_back();
        for (const char letter : names_of(device)) {
            if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
                words.back() += letter;
            } else if (!words.back().empty()) {
                words.emplace_back();
            }
        }
    }
    const std::optional<std::string> nearest = nearest_name(choice, words);
    return nearest ? fmt::format(" (did you mean '{}'?)", *nearest) : "";
}

} // namespace

FeatureChain::FeatureChain(VkPhysicalDevice device, uint32_t api_version) {
    const auto offered = vulkan_list<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr);
    const auto enable = [&](const char* extension) {
        const bool is_offered = std::ranges::any_of(
            offered, [&](const auto& each) { return std::string_view(each.extensionName) == extension; });
        if (is_offered) {
            extensions.push_back(extension);
        }
        return is_offered;
    };
    const auto link_if = [&](bool is_known, auto& features) {
        if (is_known) {
            features.pNext = std::exchange(core.pNext, &features);
        }
    };
    const bool is_core = api_version >= VK_API_VERSION_1_2;
    link_if(true, storage16);
    link_if(is_core || enable(VK_KHR_8BIT_STORAGE_EXTENSION_NAME), storage8);
    link_if(is_core || enable(VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME), int8);
    link_if(is_core || enable(VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME), atomic64);
    link_if(enable(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME), atomic_float);
    vkGetPhysicalDeviceFeatures2(device, &core);
    // Of the rest, robust buffer access would slow every load.
    const VkPhysicalDeviceFeatures all = core.features;
    core.features = {
        .shaderFloat64 = all.shaderFloat64, .shaderInt64 = all.shaderInt64, .shaderInt16 = all.shaderInt16};
}

bool FeatureChain::has(DeviceFeature feature) const {
    switch (feature) {
    case DeviceFeature::Int8:
        return int8.shaderInt8;
    case DeviceFeature::Int16:
        return core.features.shaderInt16;
    case DeviceFeature::Int64:
        return core.features.shaderInt64;
    case DeviceFeature::Float64:
        return core.features.shaderFloat64;
    case DeviceFeature::Storage8:
        return storage8.storageBuffer8BitAccess;
    case DeviceFeature::Storage16:
        return storage16.storageBuffer16BitAccess;
    case DeviceFeature::Int64Atomics:
        return atomic64.shaderBufferInt64Atomics;
    case DeviceFeature::SharedInt64Atomics:
        return atomic64.shaderSharedInt64Atomics;
    case DeviceFeature::FloatAtomicAdd:
        return atomic_float.shaderBufferFloat32AtomicAdd;
    case DeviceFeature::SharedFloatAtomicAdd:
        return atomic_float.shaderSharedFloat32AtomicAdd;
    }
    return false;
}

const FeatureName& name_of(DeviceFeature feature) {
    return *std::ranges::find(device_feature_names, feature, &FeatureName::feature);
}

std::vector<PhysicalDevice> survey_devices(const VulkanInstance& instance) {
    std::vector<PhysicalDevice> devices;
    std::vector<DeviceInfo> infos;
    for (VkPhysicalDevice handle : vulkan_list<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance.handle())) {
        if (handle) {
            infos.push_back(devices.emplace_back(describe_device(handle, static_cast<int>(devices.size()))).info);
        }
    }
    if (devices.empty()) {
        throw VulkanError(
            "no Vulkan driver finds a device; without a GPU, Mesa's lavapipe serves (mesa-vulkan-drivers)");
    }
    mark_default(infos);
    for (size_t i = 0; i < devices.size(); ++i) {
        devices[i].info = std::move(infos[i]);
    }
    return devices;
}

DeviceList list_devices() {
    DeviceList list;
    try {
        const VulkanInstance instance;
        for (PhysicalDevice& device : survey_devices(instance)) {
            list.devices.push_back(std::move(device.info));
        }
    } catch (const VulkanError& error) {
        list.problem = error.what();
    }
    return list;
}

void mark_default(std::span<DeviceInfo> devices) {
    for (const std::string_view type : types_by_preference) {
        for (DeviceInfo& device : devices) {
            if (device.type == type && device.unusable.empty()) {
                device.is_default = true;
                return;
            }
        }
    }
}

size_t pick_device(std::span<const DeviceInfo> devices, std::string_view choice) {
    const std::string wanted = in_lower_case(choice);
    const auto matching = [&](const auto& test) {
        std::vector<size_t> places;
        for (size_t place = 0; place < devices.size(); ++place) {
            if (test(devices[place])) {
                places.push_back(place);
            }
        }
        return places;
    };
    // A short number is never part of a name, as the 1 of "LLVM 15" would be.
    const bool is_number = wanted.size() < 3 && wanted.find_first_not_of("0123456789") == std::string::npos;
    std::vector<size_t> found = matching([&](const DeviceInfo& device) {
        return wanted.empty() ? device.is_default
                              : wanted == std::to_string(device.number) || wanted == in_lower_case(device.name);
    });
    if (found.empty() && !is_number) {
        found = matching([&](const DeviceInfo& device) { return names_of(device).find(wanted) != std::string::npos; });
    }
    if (found.empty() && !wanted.empty()) {
        throw VulkanError(fmt::format("there is no Vulkan device '{}'{}: {}", choice,
                                      is_number ? "" : device_suggestion(devices, wanted), roll_call(devices)));
    }
    if (found.size() > 1) {
        throw VulkanError(
            fmt::format("'{}' fits several Vulkan devices, so give a number: {}", choice, roll_call(devices)));
    }
    const size_t place = found.empty() ? 0 : found[0];
    if (const DeviceInfo& device = devices[place]; !device.unusable.empty()) {
        throw VulkanError(fmt::format("the Vulkan device '{}' cannot run kernels: {}", device.name, device.unusable));
    }
    return place;
}

} // namespace lw
