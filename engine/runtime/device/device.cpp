#include "engine/runtime/device/device.h"

#include <algorithm>

namespace lw {
namespace {

constexpr size_t most_spare_bytes = 512 << 20;
/// A device may allow as few as 4,096 allocations.
constexpr size_t most_spares = 512;
constexpr size_t most_pipelines = 512;
constexpr uint32_t most_descriptor_sets = 2048;
constexpr uint32_t most_descriptors = 8 * most_descriptor_sets;

PhysicalDevice chosen_device(const VulkanInstance& instance, std::string_view choice) {
    const std::vector<PhysicalDevice> devices = survey_devices(instance);
    std::vector<DeviceInfo> infos(devices.size());
    std::ranges::transform(devices, infos.begin(), &PhysicalDevice::info);
    return devices[pick_device(infos, choice)];
}

LogicalDevice open_with_features(const PhysicalDevice& physical) {
    const FeatureChain features(physical.handle, physical.properties.apiVersion);
    return {physical.handle,
            physical.queue_family,
            {.pNext = &features.core,
             .enabledExtensionCount = static_cast<uint32_t>(features.extensions.size()),
             .ppEnabledExtensionNames = features.extensions.data()}};
}

VkDescriptorType type_of_binding(uint32_t binding) {
    return binding == KernelCode::status_binding      ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC
           : binding == KernelCode::arguments_binding ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC
                                                      : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

} // namespace

Device::Device(std::string_view choice)
    : physical_(chosen_device(instance_, choice)), device_(open_with_features(physical_)), queue_(device_, physical_) {
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, most_descriptor_sets},
                                          {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, most_descriptor_sets},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, most_descriptors}};
    descriptor_pool_ = scope_.make(device_.handle(), vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                   {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                    .maxSets = most_descriptor_sets,
                                    .poolSizeCount = std::size(sizes),
                                    .pPoolSizes = sizes});
}

int64_t Device::most_argument_bytes(bool as_push_constants) const {
    const VkPhysicalDeviceLimits& limits = physical_.properties.limits;
    // A uniform block is bound with its padding, and must fit in the queue's scratch buffer.
    return as_push_constants ? std::min(limits.maxPushConstantsSize, 256U)
                             : std::min(limits.maxUniformBufferRange, 64U << 10) - DeviceQueue::padded_size(0);
}

std::unique_ptr<VulkanBuffer> Device::take_buffer(size_t bytes) {
    bytes = std::max<size_t>((bytes + 3) / 4 * 4, 4);
    if (const auto fit = spares_.lower_bound({bytes, {}});
        fit != spares_.end() && fit->first.first <= 2 * bytes + 4096) {
        return std::move(spares_.extract(fit).mapped().buffer);
    }
    const auto make = [&] {
        constexpr VkBufferUsageFlags usage =
            VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
        return std::make_unique<VulkanBuffer>(device_, bytes, usage, VulkanBuffer::Kind::Local);
    };
    ++counts_.buffers;
    try {
        return make();
    } catch (const VulkanError& error) {
        if (!error.is_out_of_memory()) {
            throw;
        }
    }
    free_spares(0);
    return make();
}

void Device::give_back(std::unique_ptr<VulkanBuffer> buffer) {
    const std::pair key(buffer->size, buffer->handle);
    spares_[key] = {std::move(buffer), ++clock_};
}

void Device::trim_buffers() {
    free_spares(most_spare_bytes);
}

void Device::free_spares(size_t bytes_to_keep) {
    size_t bytes = 0;
    for (const auto& [key, spare] : spares_) {
        bytes += spare.buffer->size;
    }
    while (bytes > bytes_to_keep || spares_.size() > most_spares) {
        forget_descriptors();
        const auto oldest =
            std::ranges::min_element(spares_, {}, [](const auto& each) { return each.second.last_used; });
        bytes -= oldest->second.buffer->size;
        spares_.erase(oldest);
    }
}

const Device::Layouts& Device::layouts_for(size_t bindings) {
    if (const auto found = layouts_.find(bindings); found != layouts_.end()) {
        return found->second;
    }
    std::vector<VkDescriptorSetLayoutBinding> list(bindings);
    for (uint32_t binding = 0; binding < bindings; ++binding) {
        list[binding] = {binding, type_of_binding(binding), 1, VK_SHADER_STAGE_COMPUTE_BIT};
    }
    Layouts made;
    made.set = scope_.make(device_.handle(), vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                           {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                            .bindingCount = static_cast<uint32_t>(bindings),
                            .pBindings = list.data()});
    const VkPushConstantRange pushed{VK_SHADER_STAGE_COMPUTE_BIT, 0, static_cast<uint32_t>(most_argument_bytes(true))};
    made.pipeline = scope_.make(device_.handle(), vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                 .setLayoutCount = 1,
                                 .pSetLayouts = &made.set,
                                 .pushConstantRangeCount = 1,
                                 .pPushConstantRanges = &pushed});
    return layouts_[bindings] = made;
}

std::shared_ptr<Device::ComputePipeline> Device::pipeline(const KernelCode& code,
                                                          const std::vector<int32_t>& constants) {
    std::pair key(code.module->key, constants);
    if (const auto found = pipelines_.find(key); found != pipelines_.end()) {
        return found->second;
    }
    if (pipelines_.size() == most_pipelines) {
        queue_.finish();
        pipelines_.erase(
            std::ranges::min_element(pipelines_, {}, [](const auto& each) { return each.second->last_used; }));
    }
    return pipelines_.emplace(std::move(key), make_pipeline(code, constants)).first->second;
}

std::shared_ptr<Device::ComputePipeline> Device::make_pipeline(const KernelCode& code,
                                                               const std::vector<int32_t>& constants) {
    VkDevice device = device_.handle();
    VulkanScope for_now;
    VkShaderModule module = for_now.make(device, vkCreateShaderModule, vkDestroyShaderModule,
                                         {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                          .codeSize = code.module->words.size() * sizeof(uint32_t),
                                          .pCode = code.module->words.data()});
    // A driver may crash on a module that is not valid.
    check_reports();
    std::vector<VkSpecializationMapEntry> entries(constants.size());
    for (uint32_t id = 0; id < entries.size(); ++id) {
        entries[id] = {id, static_cast<uint32_t>(id * sizeof(int32_t)), sizeof(int32_t)};
    }
    const VkSpecializationInfo specialization{static_cast<uint32_t>(entries.size()), entries.data(),
                                              constants.size() * sizeof(int32_t), constants.data()};
    auto made = std::make_shared<ComputePipeline>();
    made->layout = layouts_for(KernelCode::first_buffer_binding + code.buffers.size()).pipeline;
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module,
                  .pName = "main",
                  .pSpecializationInfo = entries.empty() ? nullptr : &specialization},
        .layout = made->layout};
    check_vulkan(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &made->handle),
                 "compile a kernel");
    made->scope.defer([device, handle = made->handle] { vkDestroyPipeline(device, handle, nullptr); });
    ++counts_.pipelines;
    return made;
}

VkDescriptorSet Device::descriptors(const std::vector<Bound>& bindings) {
    if (const auto found = descriptor_sets_.find(bindings); found != descriptor_sets_.end()) {
        return found->second;
    }
    if (descriptor_sets_.size() == most_descriptor_sets || descriptors_used_ + bindings.size() > most_descriptors) {
        forget_descriptors();
    }
    return descriptor_sets_.emplace(bindings, make_descriptors(bindings)).first->second;
}

VkDescriptorSet Device::make_descriptors(const std::vector<Bound>& bindings) {
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = descriptor_pool_,
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &layouts_for(bindings.size()).set};
    VkDescriptorSet set{};
    check_vulkan(vkAllocateDescriptorSets(device_.handle(), &info, &set), "make a descriptor set");
    descriptors_used_ += bindings.size();
    ++counts_.descriptor_sets;
    std::vector<VkDescriptorBufferInfo> buffers(bindings.size());
    std::vector<VkWriteDescriptorSet> writes(bindings.size());
    for (uint32_t binding = 0; binding < bindings.size(); ++binding) {
        buffers[binding] = {bindings[binding].first, 0, bindings[binding].second};
        writes[binding] = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                           .dstSet = set,
                           .dstBinding = binding,
                           .descriptorCount = 1,
                           .descriptorType = type_of_binding(binding),
                           .pBufferInfo = &buffers[binding]};
    }
    vkUpdateDescriptorSets(device_.handle(), writes.size(), writes.data(), 0, nullptr);
    return set;
}

/// After it, no command and no set refers to any buffer.
void Device::forget_descriptors() {
    queue_.finish();
    vkResetDescriptorPool(device_.handle(), descriptor_pool_, 0);
    descriptor_sets_.clear();
    descriptors_used_ = 0;
}

} // namespace lw
