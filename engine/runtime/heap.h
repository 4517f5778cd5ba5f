#pragma once

#include "engine/runtime/depot.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace lw {

/// For tests of generated code: which end of each buffer touches a page that cannot be read or written.
enum class GuardPage : uint8_t { None, Before, After };

/// Where the runtime puts buffers. Alignments are powers of two, and a guarded buffer has none.
struct Placement {
    Placement(GuardPage page = GuardPage::None, int64_t workspace = 64, int64_t constants = 64)
        : guard(page), workspace_alignment(workspace), constants_alignment(constants) {}

    GuardPage guard;
    int64_t workspace_alignment;
    int64_t constants_alignment;
};

/// One thread's buffers. Freed blocks are kept, since a pipeline asks for the same sizes tile after tile, and the depot
/// has a lock. Before it asks for more, it lets go of the large ones, and of all but as much as was ever in use at
/// once.
class Heap {
public:
    /// The depot must outlive it. Guarded blocks come from the system instead.
    explicit Heap(Depot& depot, GuardPage guard = GuardPage::None) : depot_(depot), guard_(guard) {}

    /// Aligned, or if it is guarded, filled with junk.
    /// Null if the count is more than `most_elements`, or there is no room.
    void* allocate(int64_t count, int64_t element_bytes);
    void free(void* address);
    /// For a run that ended early.
    void free_all();
    /// Returns the blocks that it keeps to the depot, when its thread is done with a loop.
    void give_back();

private:
    struct Release {
        /// Null if the memory is a mapping.
        Depot* depot;
        int64_t bytes;

        void operator()(void* memory) const;
    };
    struct Block {
        std::unique_ptr<void, Release> memory;
        int64_t bytes = 0;
        /// What was handed out.
        void* address = nullptr;
    };

    /// Puts a block of `least` to `most` bytes in use, if there is room.
    Block* take(int64_t least, int64_t most);
    Block make_block(int64_t bytes) const;
    void* allocate_guarded(int64_t bytes);

    Depot& depot_;
    GuardPage guard_;
    std::vector<Block> in_use_;
    /// The longest unused first.
    std::vector<Block> kept_;
    int64_t peak_ = 0;
};

} // namespace lw
