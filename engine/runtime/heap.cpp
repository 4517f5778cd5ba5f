#include "engine/runtime/heap.h"

#include "engine/runtime/buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace lw {

namespace {

constexpr int64_t cache_line = 64;
/// Filling this much takes far longer than asking the depot for it.
constexpr int64_t large_block_bytes = 64 << 10;
/// As a float it is huge, and as an integer far from zero, so that an element that was never written shows.
constexpr int junk = 0x6b;

int64_t page_bytes() {
    static const int64_t bytes = sysconf(_SC_PAGESIZE);
    return bytes;
}

int64_t whole_units(int64_t bytes, int64_t unit) {
    return (std::max<int64_t>(bytes, 1) + unit - 1) / unit * unit;
}

int64_t bytes_in(const auto& blocks) {
    int64_t sum = 0;
    for (const auto& block : blocks) {
        sum += block.bytes;
    }
    return sum;
}

} // namespace

void Heap::Release::operator()(void* memory) const {
    if (depot) {
        depot->give_back(static_cast<std::byte*>(memory), bytes);
    } else {
        munmap(memory, bytes);
    }
}

void* Heap::allocate(int64_t count, int64_t element_bytes) {
    if (count > most_elements) {
        return nullptr;
    }
    if (guard_ != GuardPage::None) {
        return allocate_guarded(std::max<int64_t>(count, 0) * element_bytes);
    }
    const int64_t bytes = whole_units(count * element_bytes, depot_.unit());
    const Block* block = take(bytes, 2 * bytes + 64 * cache_line);
    return block ? block->address : nullptr;
}

void* Heap::allocate_guarded(int64_t bytes) {
    const int64_t usable = whole_units(bytes, page_bytes());
    Block* block = take(usable, usable);
    if (!block) {
        return nullptr;
    }
    std::byte* start = static_cast<std::byte*>(block->memory.get()) + page_bytes();
    block->address = guard_ == GuardPage::Before ? start : start + usable - bytes;
    return std::memset(block->address, junk, bytes);
}

Heap::Block* Heap::take(int64_t least, int64_t most) {
    // The closest fit leaves larger blocks to those that need them. Of equals, the one freed last is likeliest in
    // cache.
    const auto size_if_fit = [&](const Block& block) { return block.bytes >= least ? block.bytes : most + 1; };
    const auto fit = std::ranges::min_element(kept_.rbegin(), kept_.rend(), {}, size_if_fit);
    if (fit != kept_.rend() && size_if_fit(*fit) <= most) {
        in_use_.push_back(std::move(*fit));
        kept_.erase(std::next(fit).base());
        return &in_use_.back();
    }
    std::erase_if(kept_, [](const Block& block) { return block.bytes >= large_block_bytes; });
    const int64_t peak = std::max(peak_, bytes_in(in_use_) + least);
    while (bytes_in(kept_) > peak) {
        kept_.erase(kept_.begin());
    }
    Block block = make_block(least);
    if (!block.memory) {
        return nullptr;
    }
    peak_ = peak;
    return &in_use_.emplace_back(std::move(block));
}

Heap::Block Heap::make_block(int64_t bytes) const {
    if (guard_ == GuardPage::None) {
        void* memory = depot_.take(bytes);
        return {{memory, Release{&depot_, bytes}}, bytes, memory};
    }
    const int64_t length = bytes + 2 * page_bytes();
    void* memory = mmap(nullptr, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    Block block{{memory == MAP_FAILED ? nullptr : memory, Release{nullptr, length}}, bytes};
    if (block.memory && mprotect(static_cast<std::byte*>(memory) + page_bytes(), bytes, PROT_READ | PROT_WRITE) != 0) {
        block.memory.reset();
    }
    return block;
}

void Heap::free(void* address) {
    const auto block = std::ranges::find(in_use_.rbegin(), in_use_.rend(), address, &Block::address);
    kept_.push_back(std::move(*block));
    in_use_.erase(std::next(block).base());
}

void Heap::free_all() {
    std::ranges::move(in_use_, std::back_inserter(kept_));
    in_use_.clear();
    give_back();
}

void Heap::give_back() {
    if (guard_ == GuardPage::None) {
        kept_.clear();
        peak_ = 0;
    }
}

} // namespace lw
