#pragma once

#include "engine/runtime/device/queue.h"

#include <map>
#include <memory>

namespace lw {

/// An open Vulkan device, with what is worth keeping between runs and between edits: buffers, pipelines and descriptor
/// sets, each up to a bound. It serves one run at a time, and everything throws VulkanError.
class Device {
public:
    struct ComputePipeline {
        VulkanScope scope;
        VkPipeline handle{};
        VkPipelineLayout layout{};
        int64_t last_used = 0;
        /// Some drivers compile it only as it is first dispatched.
        bool is_warm = false;
    };

    /// The part of a buffer that a kernel sees, from its start.
    using Bound = std::pair<VkBuffer, VkDeviceSize>;

    /// How many of each have been made since it was opened.
    struct Counts {
        int64_t buffers = 0;
        int64_t pipelines = 0;
        int64_t descriptor_sets = 0;
    };

    /// `choice` is as for `pick_device`.
    explicit Device(std::string_view choice);

    const DeviceInfo& info() const { return physical_.info; }
    int64_t most_argument_bytes(bool as_push_constants) const;
    DeviceQueue& queue() { return queue_; }
    const Counts& counts() const { return counts_; }
    /// See VulkanInstance.
    void check_reports() { instance_.check_reports(); }

    /// A lost device is of no further use: open another.
    bool is_lost = false;

    /// It has at least this size, and any contents.
    std::unique_ptr<VulkanBuffer> take_buffer(size_t bytes);
    /// Commands that use it may still be waiting.
    void give_back(std::unique_ptr<VulkanBuffer> buffer);
    /// Frees the buffers that were given back longest ago, until the rest are within the bound.
    void trim_buffers();

    /// It stays in the cache until many others have been used after it.
    std::shared_ptr<ComputePipeline> pipeline(const KernelCode& code, const std::vector<int32_t>& constants);
    void note_use(ComputePipeline& pipeline) { pipeline.last_used = ++clock_; }
    /// For the next command. The first two are the status block and the arguments.
    VkDescriptorSet descriptors(const std::vector<Bound>& bindings);

private:
    struct Layouts {
        VkDescriptorSetLayout set{};
        VkPipelineLayout pipeline{};
    };
    struct Spare {
        std::unique_ptr<VulkanBuffer> buffer;
        int64_t last_used = 0;
    };

    const Layouts& layouts_for(size_t bindings);
    std::shared_ptr<ComputePipeline> make_pipeline(const KernelCode& code, const std::vector<int32_t>& constants);
    VkDescriptorSet make_descriptors(const std::vector<Bound>& bindings);
    void forget_descriptors();
    void free_spares(size_t bytes_to_keep);

    VulkanInstance instance_;
    PhysicalDevice physical_;
    LogicalDevice device_;
    DeviceQueue queue_;
    VulkanScope scope_;
    Counts counts_;
    int64_t clock_ = 0;

    /// Ordered by size, and then in a fixed way, so that each run takes the same ones and finds its descriptor sets.
    std::map<std::pair<size_t, VkBuffer>, Spare> spares_;
    std::map<size_t, Layouts> layouts_;
    std::map<std::pair<std::string, std::vector<int32_t>>, std::shared_ptr<ComputePipeline>> pipelines_;
    VkDescriptorPool descriptor_pool_{};
    std::map<std::vector<Bound>, VkDescriptorSet> descriptor_sets_;
    size_t descriptors_used_ = 0;
};

} // namespace lw
