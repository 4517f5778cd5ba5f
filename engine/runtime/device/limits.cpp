#include "engine/runtime/device/limits.h"

#include "engine/runtime/buffer.h"
#include "engine/runtime/device/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace lw {
namespace {

constexpr std::string_view axis_letters = "xyz";

void check_threads(const KernelParts& parts, const LaunchShape& shape, const DeviceInfo& device) {
    const std::span threads = std::span(shape.threads).first(parts.threads.size());
    // A double cannot overflow, and is exact for any count that anyone will read.
    const double count = std::accumulate(threads.begin(), threads.end(), 1.0, std::multiplies());
    if (count > device.limits.threads_per_block) {
        const std::string factors = threads.size() > 1 ? fmt::format("{} = ", fmt::join(threads, " × ")) : "";
        throw RunError(parts.threads[std::ranges::max_element(threads) - threads.begin()],
                       fmt::format("a block has {}{} threads, but the limit of '{}' is {}", factors,
                                   grouped_digits(static_cast<int64_t>(std::min(count, 1e18))), device.name,
                                   grouped_digits(device.limits.threads_per_block)));
    }
    for (size_t axis = 0; axis < threads.size(); ++axis) {
        if (const int limit = device.limits.block_size.at(axis); threads[axis] > limit) {
            throw RunError(parts.threads[axis],
                           fmt::format("a block has {} threads along its {} axis, but the limit of '{}' is {}",
                                       grouped_digits(threads[axis]), axis_letters[axis], device.name,
                                       grouped_digits(limit)));
        }
    }
}

void check_blocks(const KernelParts& parts, const LaunchShape& shape, const DeviceInfo& device) {
    for (size_t axis = 0; axis < parts.blocks.size(); ++axis) {
        if (const int64_t limit = device.limits.block_count.at(axis); shape.blocks.at(axis) > limit) {
            throw RunError(parts.blocks[axis],
                           fmt::format("the kernel has {} blocks along its {} axis, but the limit of '{}' is {}",
                                       grouped_digits(shape.blocks.at(axis)), axis_letters[axis], device.name,
                                       grouped_digits(limit)));
        }
    }
}

void check_shared_memory(const Ir& ir, const KernelParts& parts, const LaunchShape& shape, const DeviceInfo& device) {
    const int64_t total = std::accumulate(shape.shared_bytes.begin(), shape.shared_bytes.end(), int64_t{0});
    if (total <= device.limits.shared_bytes) {
        return;
    }
    const auto largest = std::ranges::max_element(shape.shared_bytes);
    const StmtId blamed = parts.shared[largest - shape.shared_bytes.begin()];
    const std::string& name = ir.buffers[ir[blamed].as<Allocate>()->buffer].name;
    const std::string part = *largest < total ? fmt::format(", {} of them", grouped_digits(*largest)) : "";
    throw RunError(blamed,
                   fmt::format("a block needs {} bytes of shared memory{} for '{}', but the limit of '{}' is {}",
                               grouped_digits(total), part, name, device.name,
                               grouped_digits(device.limits.shared_bytes)));
}

} // namespace

bool LaunchShape::is_empty() const {
    return std::ranges::min(blocks) < 1 || std::ranges::min(threads) < 1;
}

void check_launch(const Ir& ir, const KernelParts& parts, const LaunchShape& shape, const DeviceInfo& device) {
    check_threads(parts, shape, device);
    check_blocks(parts, shape, device);
    check_shared_memory(ir, parts, shape, device);
}

void check_kernel(const KernelParts& parts, const KernelCode& code, const DeviceInfo& device,
                  int64_t most_argument_bytes) {
    const StmtId directive = parts.blocks.empty() ? code.kernel : parts.blocks[0];
    for (const KernelCode::Need& need : code.needs) {
        if (const FeatureName& name = name_of(need.feature); std::ranges::count(device.features, name.word) == 0) {
            throw RunError(directive, fmt::format("the kernel needs {} (the feature '{}'), which '{}' lacks",
                                                  name.phrase, name.word, device.name));
        }
    }
    if (std::ssize(code.buffers) > device.limits.buffers_per_kernel) {
        throw RunError(directive, fmt::format("the kernel uses {} buffers, but the limit of '{}' is {}",
                                              code.buffers.size(), device.name, device.limits.buffers_per_kernel));
    }
    if (code.argument_bytes > most_argument_bytes) {
        throw RunError(directive,
                       fmt::format("the kernel has {} bytes of scalar arguments, but the limit of '{}' is {}",
                                   grouped_digits(code.argument_bytes), device.name,
                                   grouped_digits(most_argument_bytes)));
    }
}

void check_buffer_size(const BufferInfo& buffer, int64_t bytes, StmtId blamed, const DeviceInfo& device) {
    if (bytes > device.limits.buffer_bytes) {
        throw RunError(blamed,
                       fmt::format("'{}' takes {} bytes, but the limit of '{}' for one buffer is {}", buffer.name,
                                   grouped_digits(bytes), device.name, grouped_digits(device.limits.buffer_bytes)));
    }
}

std::string grouped_digits(int64_t number) {
    return fmt::format("{}", fmt::group_digits(number));
}

} // namespace lw
