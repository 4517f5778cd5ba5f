#pragma once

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

/// One thread's buffers. Freed blocks are kept, since a pipeline asks for the same sizes tile after tile and run after
/// run, and fresh memory costs a page fault every 4 KB. Before it asks for more, it lets go of all but as
/// much as was ever in use at once.
class Heap {
public:
    explicit Heap(GuardPage guard = GuardPage::None, int64_t alignment = 64) : guard_(guard), alignment_(alignment) {}

    /// Aligned, or if it is guarded, filled with junk.
    /// Null if the count is more than `most_elements`, or there is no room.
    void* allocate(int64_t count, int64_t element_bytes);
    void free(void* address);
    /// For a run that ended early.
    void free_all();

    /// In use or kept.
    int64_t bytes_held() const;
    int64_t most_bytes_held() const { return most_held_; }

private:
    struct Release {
        /// Zero unless the memory is a mapping.
        int64_t mapped_bytes;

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

    GuardPage guard_;
    int64_t alignment_;
    std::vector<Block> in_use_;
    /// The longest unused first.
    std::vector<Block> kept_;
    int64_t peak_ = 0;
    int64_t most_held_ = 0;
};

} // namespace lw
