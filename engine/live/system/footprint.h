#pragma once

namespace lw {

/// Gives the calling thread a small share of a core that it has to share, for good. The threads and processes that it
/// starts take that over. On a free core it is as fast as before.
void lower_priority();

/// Gives the system the pages that the allocator keeps for reuse. By itself it does so only while it is in use.
void return_spare_memory();

} // namespace lw
