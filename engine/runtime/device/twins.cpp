#include "engine/runtime/device/twins.h"

#include "engine/runtime/device/limits.h"

#include <fmt/core.h>

#include <cstring>

namespace lw {
namespace {

/// Copies the elements alone, between two places with the same layout.
void copy_elements(std::span<const Buffer::Dimension> dimensions, int element_bytes, const std::byte* from,
                   std::byte* to) {
    if (dimensions.empty() || (dimensions.size() == 1 && dimensions[0].stride == 1)) {
        std::memcpy(to, from, (dimensions.empty() ? 1 : dimensions[0].extent) * element_bytes);
        return;
    }
    for (int64_t i = 0; i < dimensions.back().extent; ++i) {
        const int64_t offset = i * dimensions.back().stride * element_bytes;
        copy_elements(dimensions.first(dimensions.size() - 1), element_bytes, from + offset, to + offset);
    }
}

} // namespace

HostMemory::HostMemory(const Buffer& buffer) {
    int64_t below = 0;
    int64_t above = 0;
    int64_t count = 1;
    for (const auto& [min, extent, stride] : buffer.dimensions()) {
        (stride < 0 ? below : above) += (extent - 1) * std::abs(stride);
        count *= std::max<int64_t>(extent, 0);
    }
    const int64_t reach = count > 0 ? below + above + 1 : 0;
    const int element_bytes = buffer.type().bytes();
    bytes = {buffer.data() - (count > 0 ? below * element_bytes : 0), static_cast<size_t>(reach * element_bytes)};
    sparse = count < reach ? &buffer : nullptr;
}

Twins::Key Twins::key_of(BufferId id, const HostMemory& memory) const {
    return {id, ir_.buffers[id].kind == BufferKind::Constant ? nullptr : memory.bytes.data()};
}

Twins::Twin& Twins::of(BufferId id, const HostMemory& memory) {
    const auto [entry, is_new] = twins_.try_emplace(key_of(id, memory));
    if (is_new) {
        const BufferKind kind = ir_.buffers[id].kind;
        const bool is_given = kind == BufferKind::Input || kind == BufferKind::Constant;
        entry->second = {.bytes = memory.bytes.size(), .device_is_stale = is_given, .holds_callers_data = is_given};
    }
    return entry->second;
}

bool Twins::make_room(BufferId id, Twin& twin, StmtId blamed) {
    if (twin.buffer) {
        return false;
    }
    const auto bytes = static_cast<int64_t>(twin.bytes);
    check_buffer_size(ir_.buffers[id], bytes, blamed, device_.info());
    try {
        twin.buffer = device_.take_buffer(twin.bytes);
    } catch (const VulkanError& error) {
        if (!error.is_out_of_memory()) {
            throw;
        }
        throw RunError(blamed, fmt::format("there is not enough memory on '{}' for '{}', which needs {} bytes",
                                           device_.info().name, ir_.buffers[id].name, grouped_digits(bytes)));
    }
    return true;
}

void Twins::copy(StmtId stmt, Twin& twin, const HostMemory& memory, MemorySide to) {
    DeviceQueue& queue = device_.queue();
    if (to == MemorySide::Device) {
        queue.upload(stmt, memory.bytes, *twin.buffer);
    } else if (const Buffer* sparse = memory.sparse) {
        std::vector<std::byte> all(memory.bytes.size());
        queue.download(stmt, *twin.buffer, all);
        copy_elements(sparse->dimensions(), sparse->type().bytes(), all.data() + (sparse->data() - memory.bytes.data()),
                      sparse->data());
    } else {
        queue.download(stmt, *twin.buffer, memory.bytes);
    }
    (to == MemorySide::Device ? twin.device_is_stale : twin.host_is_stale) = false;
}

void Twins::forget(BufferId id, const HostMemory& memory) {
    if (auto entry = twins_.extract(key_of(id, memory))) {
        release(entry.mapped());
    }
}

void Twins::keep_only(const std::function<bool(BufferId, const HostMemory&)>& is_kept) {
    for (auto entry = twins_.begin(); entry != twins_.end();) {
        auto& [key, twin] = *entry;
        if (is_kept && is_kept(key.first, {const_cast<std::byte*>(key.second), static_cast<int64_t>(twin.bytes)})) {
            ++entry;
        } else {
            release(twin);
            entry = twins_.erase(entry);
        }
    }
}

void Twins::release(Twin& twin) {
    if (twin.buffer) {
        device_.give_back(std::move(twin.buffer));
    }
}

} // namespace lw
