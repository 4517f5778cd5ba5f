#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>

namespace lw {

/// The memory from which the heaps of all threads take their blocks. What one gives back serves any other, so that a
/// run holds little more than it ever uses at once. Any thread may use it.
///
/// It keeps its pages from run to run, except where glibc's allocator is sure to return them to the system. There
/// Halide's code pays a page fault for every 4 KB in every run, which can be most of its time. A schedule that fills
/// that much memory must not look cheaper here than it will be there.
class Depot {
public:
    /// The largest block that glibc keeps.
    static constexpr int64_t most_kept_bytes = int64_t{32} << 20;

    /// The alignment is a power of two.
    explicit Depot(int64_t alignment = 64);

    /// Sizes are multiples of this. It is at least a cache line, so that no two threads share one.
    int64_t unit() const { return unit_; }
    /// Null if there is no room.
    std::byte* take(int64_t bytes);
    void give_back(std::byte* block, int64_t bytes);

    /// All that has been in use since it came from the system, with the gaps between blocks.
    int64_t bytes_held() const;
    int64_t most_bytes_held() const;
    /// In the blocks that were out at one time.
    int64_t most_bytes_out() const;

private:
    struct Unmap {
        int64_t bytes;

        void operator()(void* memory) const;
    };
    struct Region {
        std::unique_ptr<void, Unmap> memory;
        std::byte* begin = nullptr;
        std::byte* end = nullptr;
        /// How far blocks have ever reached.
        int64_t touched = 0;
        /// The size of each, by its address. No two are adjacent.
        std::map<std::byte*, int64_t> holes;
    };

    bool add_region(int64_t bytes);
    std::byte* take_from(Region& region, int64_t bytes);

    int64_t unit_;
    mutable std::mutex mutex_;
    std::list<Region> regions_;
    int64_t out_ = 0;
    int64_t most_out_ = 0;
    /// Of the blocks that may be kept.
    int64_t largest_ = 0;
    int64_t held_ = 0;
    int64_t most_held_ = 0;
};

} // namespace lw
