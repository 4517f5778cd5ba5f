#pragma once

#include "engine/lower/storage/accesses.h"

namespace lw {

/// What every Vulkan device has for one block.
constexpr int64_t guaranteed_shared_bytes = 16384;

/// An allocation in shared memory, whose mins are zero.
struct SharedBuffer {
    Site site;
    Allocate allocate;
    /// When it is allocated and freed, as counts that grow in the order of the kernel's statements.
    int first = 0;
    int last = 0;
    /// Threads that run apart from each other have parts of it, so its life is not the same for all.
    bool has_parts = false;
};

/// Nothing if an extent is not a constant.
std::optional<int64_t> constant_bytes(const Ir& ir, const Allocate& allocate);

/// If they may not fit a device otherwise, puts buffers of one type whose lives do not overlap in the same room.
/// Needs them in the order of `first`. Gives the body with its accesses changed.
StmtId share_room(Ir& ir, StmtId body, std::vector<SharedBuffer>& buffers);

} // namespace lw
