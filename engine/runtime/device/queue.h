#pragma once

#include "engine/base/id.h"
#include "engine/runtime/device/survey.h"

#include <array>
#include <chrono>
#include <optional>

namespace lw {

/// Gathers launches and copies into batches, each of which is one submission. A barrier stands between any two
/// commands, so they run in order and their times do not overlap. Data passes through a staging buffer on every device,
/// so none needs memory that the CPU can map. Everything throws VulkanError.
class DeviceQueue {
public:
    struct Dispatch {
        VkPipeline pipeline{};
        VkPipelineLayout layout{};
        /// Its status block and its arguments are at the start of `scratch()`, with dynamic offsets.
        VkDescriptorSet descriptors{};
        std::array<uint32_t, 3> blocks{};
        std::span<const std::byte> arguments;
        bool has_push_constants = true;
        size_t status_bytes = 0;
    };

    /// A command that has run, or a part of a copy: its way through the staging buffer counts too.
    struct Receipt {
        StmtId stmt;
        /// Of no use unless `is_timed` is set.
        double ms = 0;
        /// Of a dispatch.
        std::span<const std::byte> status;
        /// When the device worked on it, by the host's clock. Set as `ms` is, but not for the host's part of a copy.
        std::chrono::steady_clock::time_point begin;
        std::chrono::steady_clock::time_point end;
    };

    DeviceQueue(LogicalDevice& device, const PhysicalDevice& physical);

    /// Hears of each command that has a statement, once it has run. It may throw.
    std::function<void(const Receipt&)> listener;
    /// Set it only between batches.
    bool is_timed = false;

    /// The room that a status block or arguments of this size take. Any device can bind at its multiples.
    static size_t padded_size(size_t bytes) { return (bytes / 256 + 1) * 256; }
    const VulkanBuffer& scratch() const { return scratch_; }

    void dispatch(StmtId stmt, const Dispatch& work);
    /// The data may change as soon as it returns.
    void upload(StmtId stmt, std::span<const std::byte> data, const VulkanBuffer& to);
    /// Finishes the batch.
    void download(StmtId stmt, const VulkanBuffer& from, std::span<std::byte> data);
    void fill(const VulkanBuffer& buffer, uint32_t word);
    /// Runs what is gathered, and waits for it.
    void finish();
    /// Drops what is gathered.
    void discard();

private:
    /// Makes room for one more command, which takes this much of the scratch and staging buffers.
    void begin_command(size_t scratch_bytes, size_t staging_bytes);
    void end_command(const Receipt& receipt);
    void hand_over(const Receipt& receipt) const;
    void write_timestamp(size_t query);
    void read_times(std::vector<Receipt>& batch, std::chrono::steady_clock::time_point finished) const;

    LogicalDevice& device_;
    double tick_ms_;
    uint32_t timestamp_bits_;
    VulkanScope scope_;
    VkQueryPool timestamps_{};
    VulkanBuffer scratch_;
    VulkanBuffer staging_;

    /// Null between batches.
    VkCommandBuffer commands_{};
    std::vector<Receipt> batch_;
    size_t scratch_used_ = 0;
    size_t staging_used_ = 0;
};

} // namespace lw
