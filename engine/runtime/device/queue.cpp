#include "engine/runtime/device/queue.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <utility>

namespace lw {
namespace {

/// Enough to make a submission's cost vanish, and few enough that a cancelled run soon ends.
constexpr size_t commands_per_batch = 64;
constexpr size_t scratch_size = 2 << 20;
constexpr size_t staging_size = 8 << 20;

constexpr VkPipelineStageFlags working_stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;

double timed_memcpy(std::byte* to, const std::byte* from, size_t bytes) {
    const auto start = std::chrono::steady_clock::now();
    std::memcpy(to, from, bytes);
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// Lets these stages see all that earlier commands have written, in this batch or before it.
void add_barrier(VkCommandBuffer commands, VkPipelineStageFlags stages, VkAccessFlags accesses) {
    const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
                                  .dstAccessMask = accesses};
    vkCmdPipelineBarrier(commands, working_stages, stages, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

} // namespace

DeviceQueue::DeviceQueue(LogicalDevice& device, const PhysicalDevice& physical)
    : device_(device), tick_ms_(physical.properties.limits.timestampPeriod * 1e-6),
      timestamp_bits_(physical.timestamp_bits),
      scratch_(device, scratch_size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT),
      staging_(device, staging_size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT) {
    if (timestamp_bits_ > 0) {
        timestamps_ = scope_.make(device.handle(), vkCreateQueryPool, vkDestroyQueryPool,
                                  {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                   .queryCount = 2 * commands_per_batch});
    }
}

void DeviceQueue::dispatch(StmtId stmt, const Dispatch& work) {
    const size_t status_room = padded_size(work.status_bytes);
    const size_t room = status_room + padded_size(work.arguments.size());
    begin_command(room, 0);
    const size_t start = std::exchange(scratch_used_, scratch_used_ + room);
    std::memset(scratch_.data + start, 0, work.status_bytes);
    if (!work.has_push_constants) {
        std::ranges::copy(work.arguments, scratch_.data + start + status_room);
    } else if (!work.arguments.empty()) {
        vkCmdPushConstants(commands_, work.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, work.arguments.size(),
                           work.arguments.data());
    }
    const std::array offsets{static_cast<uint32_t>(start), static_cast<uint32_t>(start + status_room)};
    vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, work.pipeline);
    vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, work.layout, 0, 1, &work.descriptors,
                            offsets.size(), offsets.data());
    vkCmdDispatch(commands_, work.blocks[0], work.blocks[1], work.blocks[2]);
    end_command({.stmt = stmt, .status = {scratch_.data + start, work.status_bytes}});
}

void DeviceQueue::upload(StmtId stmt, std::span<const std::byte> data, const VulkanBuffer& to) {
    for (size_t done = 0; done < data.size(); done += staging_size) {
        const size_t bytes = std::min(data.size() - done, staging_size);
        begin_command(0, bytes);
        const VkBufferCopy region{staging_used_, done, bytes};
        staging_used_ += padded_size(bytes);
        const double ms = timed_memcpy(staging_.data + region.srcOffset, data.data() + done, bytes);
        vkCmdCopyBuffer(commands_, staging_.handle, to.handle, 1, &region);
        end_command({stmt, ms});
    }
}

void DeviceQueue::download(StmtId stmt, const VulkanBuffer& from, std::span<std::byte> data) {
    for (size_t done = 0; done < data.size(); done += staging_size) {
        const size_t bytes = std::min(data.size() - done, staging_size);
        begin_command(0, bytes);
        const VkBufferCopy region{done, staging_used_, bytes};
        vkCmdCopyBuffer(commands_, from.handle, staging_.handle, 1, &region);
        end_command({stmt});
        finish();
        hand_over({stmt, timed_memcpy(data.data() + done, staging_.data + region.dstOffset, bytes)});
    }
}

void DeviceQueue::fill(const VulkanBuffer& buffer, uint32_t word) {
    begin_command(0, 0);
    vkCmdFillBuffer(commands_, buffer.handle, 0, VK_WHOLE_SIZE, word);
    end_command({});
}

void DeviceQueue::begin_command(size_t scratch_bytes, size_t staging_bytes) {
    if (batch_.size() == commands_per_batch || scratch_used_ + scratch_bytes > scratch_size ||
        (staging_bytes > 0 && staging_used_ + staging_bytes > staging_size)) {
        finish();
    }
    if (!commands_) {
        commands_ = device_.begin_commands();
        if (is_timed && timestamps_) {
            vkCmdResetQueryPool(commands_, timestamps_, 0, 2 * commands_per_batch);
        }
    }
    add_barrier(commands_, working_stages,
                VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_UNIFORM_READ_BIT |
                    VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT);
    write_timestamp(2 * batch_.size());
}

void DeviceQueue::end_command(const Receipt& receipt) {
    write_timestamp(2 * batch_.size() + 1);
    batch_.push_back(receipt);
    // Without a clock on the device, the host's times each command by itself.
    if (is_timed && !timestamps_) {
        finish();
    }
}

void DeviceQueue::write_timestamp(size_t query) {
    if (is_timed && timestamps_) {
        vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_, query);
    }
}

void DeviceQueue::finish() {
    if (!commands_) {
        return;
    }
    add_barrier(commands_, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
    std::vector<Receipt> batch = std::move(batch_);
    discard();
    const auto start = std::chrono::steady_clock::now();
    device_.finish_commands();
    const auto finished = std::chrono::steady_clock::now();
    if (is_timed && timestamps_) {
        read_times(batch, finished);
    } else if (is_timed) {
        batch[0].ms += std::chrono::duration<double, std::milli>(finished - start).count();
        batch[0].begin = start;
        batch[0].end = finished;
    }
    for (const Receipt& receipt : batch) {
        hand_over(receipt);
    }
}

void DeviceQueue::hand_over(const Receipt& receipt) const {
    if (receipt.stmt && listener) {
        listener(receipt);
    }
}

void DeviceQueue::read_times(std::vector<Receipt>& batch, std::chrono::steady_clock::time_point finished) const {
    std::vector<uint64_t> ticks(2 * batch.size());
    check_vulkan(vkGetQueryPoolResults(device_.handle(), timestamps_, 0, ticks.size(), ticks.size() * sizeof(uint64_t),
                                       ticks.data(), sizeof(uint64_t),
                                       VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                 "read its clock");
    const uint64_t valid = ~uint64_t{0} >> (64 - timestamp_bits_);
    const auto ms_between = [&](uint64_t from, uint64_t to) {
        return static_cast<double>((to - from) & valid) * tick_ms_;
    };
    // The two clocks are taken to meet where the batch ends, as the host wakes soon after that.
    const auto on_host = [&](uint64_t tick) {
        return finished - std::chrono::nanoseconds(static_cast<int64_t>(1e6 * ms_between(tick, ticks.back())));
    };
    for (size_t i = 0; i < batch.size(); ++i) {
        batch[i].ms += ms_between(ticks[2 * i], ticks[2 * i + 1]);
        batch[i].begin = on_host(ticks[2 * i]);
        batch[i].end = on_host(ticks[2 * i + 1]);
    }
}

void DeviceQueue::discard() {
    commands_ = nullptr;
    batch_.clear();
    scratch_used_ = 0;
    staging_used_ = 0;
}

} // namespace lw
