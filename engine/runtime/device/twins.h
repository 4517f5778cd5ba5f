#pragma once

#include "engine/ir/ir.h"
#include "engine/runtime/buffer.h"
#include "engine/runtime/device/device.h"

namespace lw {

/// Where a buffer lies on the host.
struct HostMemory {
    explicit HostMemory(const Buffer& buffer);
    HostMemory(std::byte* first, int64_t size) : bytes(first, size) {}

    /// From the lowest element to the highest.
    std::span<std::byte> bytes;
    /// Set if there are bytes between the elements, which are not ours to write.
    const Buffer* sparse = nullptr;
};

/// The copies of buffers on the device, laid out as on the host, and which side is up to date.
class Twins {
public:
    /// Storage inside a parallel loop exists many times at once, so it is known by its address too.
    using Key = std::pair<BufferId, const std::byte*>;

    struct Twin {
        /// Null until the device needs it.
        std::unique_ptr<VulkanBuffer> buffer;
        size_t bytes = 0;
        bool host_is_stale = false;
        bool device_is_stale = false;
        /// The host has only what the caller put there, which a repeated run would find on the device.
        bool holds_callers_data = false;
        /// The side of a Fork that writes it on the host, and may still be doing so.
        StmtId writing_side;
    };

    Twins(const Ir& ir, Device& device) : ir_(ir), device_(device) {}
    Twins(const Twins&) = delete;
    Twins& operator=(const Twins&) = delete;
    ~Twins() { keep_only({}); }

    /// Made on first use: stale on the device if it is an input or a constant, and else current on both sides.
    Twin& of(BufferId id, const HostMemory& memory);
    /// Gives it room on the device, unless it has that, and says whether the room is new. Throws RunError.
    bool make_room(BufferId id, Twin& twin, StmtId blamed);
    void copy(StmtId stmt, Twin& twin, const HostMemory& memory, MemorySide to);
    void forget(BufferId id, const HostMemory& memory);
    void keep_only(const std::function<bool(BufferId, const HostMemory&)>& is_kept);

private:
    Key key_of(BufferId id, const HostMemory& memory) const;
    void release(Twin& twin);

    const Ir& ir_;
    Device& device_;
    std::map<Key, Twin> twins_;
};

} // namespace lw
