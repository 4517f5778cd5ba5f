#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

namespace lw {

/// One thread's buffers. Freed blocks are kept, since a pipeline asks for the same sizes tile after tile and run after
/// run, and fresh memory costs a page fault every 4 KB. Before it asks for more, it lets go of all but as
/// much as was ever in use at once.
class Heap {
public:
    /// Aligned to a cache line. Null if the count is more than `most_elements`, or there is no room.
    void* allocate(int64_t count, int64_t element_bytes);
    void free(void* address);
    /// For a run that ended early.
    void free_all();

    /// In use or kept.
    int64_t bytes_held() const;

private:
    struct Release {
        void operator()(void* address) const { std::free(address); }
    };
    struct Block {
        std::unique_ptr<void, Release> memory;
        int64_t bytes = 0;
    };

    void* allocate_fresh(int64_t bytes);

    std::vector<Block> in_use_;
    /// The longest unused first.
    std::vector<Block> kept_;
    int64_t peak_ = 0;
};

} // namespace lw
